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


def _packed(image: QImage, grey: bool) -> NDArray[np.uint8]:
    """(rows, columns), with red, green and blue unless grey. The image is converted where it
    lies, since a copy of a large one takes a gigabyte, and must outlive this view of it."""
    image.convertTo(QImage.Format.Format_Grayscale8 if grey else QImage.Format.Format_RGB888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1)
    wide = image.width()
    return rows[:, :wide] if grey else rows[:, : 3 * wide].reshape(-1, wide, 3)


def png(image: QImage, dpi: int, grey: bool, texts: dict[str, str]) -> bytes:
    """Pillow and Qt try every filter on every row, which for flat colours only doubles the time.
    FFmpeg need not, but writes no text, so that is put in afterwards."""
    import av
    from PIL.PngImagePlugin import putchunk

    frame = av.VideoFrame.from_numpy_buffer(_packed(image, grey), "gray" if grey else "rgb24")
    codec: Any = av.CodecContext.create("png", "w")
    codec.width, codec.height, codec.pix_fmt = frame.width, frame.height, frame.format.name
    codec.options = {"pred": "none", "compression_level": "2", "dpi": str(dpi), "threads": "1"}
    encoded = b"".join(map(bytes, [*codec.encode(frame), *codec.encode()]))
    chunks = io.BytesIO()
    for name, text in texts.items():
        putchunk(chunks, b"tEXt", f"{name}\0{text}".encode("ascii"))
    return encoded[:_PNG_HEAD] + chunks.getvalue() + encoded[_PNG_HEAD:]


def tiff(image: QImage, dpi: int, grey: bool, texts: dict[str, str]) -> bytes:
    from PIL import Image

    mode, line = "L" if grey else "RGB", _packed(image, grey).strides[0]
    size, file = (image.width(), image.height()), io.BytesIO()
    picture = Image.frombuffer(mode, size, image.constBits(), "raw", mode, line, 1)  # type: ignore[arg-type]
    tags: dict[str, Any] = {name.lower(): text for name, text in texts.items()}
    picture.save(file, "tiff", dpi=(dpi, dpi), compression="tiff_lzw", **tags)
    return file.getvalue()
