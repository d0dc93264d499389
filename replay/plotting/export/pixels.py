"""Turns a painted image into PNG or TIFF. Pillow is slow to load, so it loads when first used."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage


def to_array(image: QImage) -> NDArray[np.uint8]:
    """A view of an image's pixels, (rows, columns, 4): blue, green, red and padding. The image
    must outlive it."""
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)


def to_pillow(image: QImage) -> Any:
    from PIL import Image

    size, data = (image.width(), image.height()), to_array(image)
    return Image.frombuffer("RGB", size, data, "raw", "BGRX", 0, 1)


def _for_saving(image: QImage, grey: bool) -> Any:
    """A Pillow image, in grey or RGB. Qt's image is converted in place, since a copy of a large
    one takes a gigabyte, and it must outlive the result."""
    from PIL import Image

    image.convertTo(QImage.Format.Format_Grayscale8 if grey else QImage.Format.Format_RGB888)
    mode, size = "L" if grey else "RGB", (image.width(), image.height())
    return Image.frombuffer(mode, size, image.constBits(), "raw", mode, image.bytesPerLine(), 1)  # type: ignore[arg-type]


def png(image: QImage, dpi: int, grey: bool, texts: dict[str, str]) -> bytes:
    """A PNG file of the image, which states its `dpi` and holds `texts` under their keywords."""
    from PIL.PngImagePlugin import PngInfo

    info, file = PngInfo(), io.BytesIO()
    for keyword, text in texts.items():
        info.add_text(keyword, text)
    _for_saving(image, grey).save(file, "png", dpi=(dpi, dpi), pnginfo=info, compress_level=2)
    return file.getvalue()


def tiff(image: QImage, dpi: int, grey: bool, texts: dict[str, str]) -> bytes:
    """A lossless TIFF file of the image, which states its `dpi` and holds `texts` as tags."""
    tags, file = {name.lower(): text for name, text in texts.items()}, io.BytesIO()
    _for_saving(image, grey).save(file, "tiff", dpi=(dpi, dpi), compression="tiff_lzw", **tags)
    return file.getvalue()
