"""A painted image as PNG or TIFF. Each encoder is slow to load, so it loads when first used."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

_PNG_HEAD = 33  # bytes: the signature and IHDR


def to_array(image: QImage) -> NDArray[np.uint8]:
    """A view, in blue, green, red and padding; the image must outlive it."""
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)


def to_pillow(image: QImage) -> Any:
    from PIL import Image

    size, data = (image.width(), image.height()), to_array(image)
    return Image.frombuffer("RGB", size, data, "raw", "BGRX", 0, 1)


def png(image: QImage, dpi: int, grey: bool, texts: dict[str, str]) -> bytes:
    """Pillow tries every filter on every row, which for flat colours only doubles the time."""
    import av
    from PIL.PngImagePlugin import putchunk

    rows = image.convertToFormat(QImage.Format.Format_RGB888)
    flat = np.frombuffer(rows.constBits(), np.uint8).reshape(image.height(), -1)
    rgb = flat[:, : 3 * image.width()].reshape(image.height(), -1, 3)
    frame = av.VideoFrame.from_ndarray(rgb[..., 0] if grey else rgb, "gray" if grey else "rgb24")
    codec: Any = av.CodecContext.create("png", "w")
    codec.width, codec.height, codec.pix_fmt = frame.width, frame.height, frame.format.name
    codec.options = {"pred": "none", "compression_level": "2", "dpi": str(dpi), "threads": "1"}
    encoded = b"".join(map(bytes, [*codec.encode(frame), *codec.encode()]))
    chunks = io.BytesIO()
    for name, text in texts.items():
        putchunk(chunks, b"tEXt", f"{name}\0{text}".encode("ascii"))
    return encoded[:_PNG_HEAD] + chunks.getvalue() + encoded[_PNG_HEAD:]


def tiff(image: QImage, dpi: int, grey: bool, texts: dict[str, str]) -> bytes:
    picture, file = to_pillow(image), io.BytesIO()
    tags = {name.lower(): text for name, text in texts.items()}
    picture = picture.convert("L") if grey else picture
    picture.save(file, "tiff", dpi=(dpi, dpi), compression="tiff_lzw", **tags)
    return file.getvalue()
