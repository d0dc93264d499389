"""The application's icon: three fixations, joined by saccades, over lines of text."""

from pathlib import Path

from PIL import Image, ImageDraw

_BLUE, _TEXT, _WHITE, _ORANGE = "#0b6fb8", "#3f92cf", "#ffffff", "#ffb92e"
_UNIT = 128  # pixels, on a grid of 24 by 24 like that of the window's own icon
_LINES = ((8.2, 20), (12.3, 20), (16.4, 16))  # y, and the x at which the line ends
_FIXATIONS = ((6.5, 8.2, 1.9, _WHITE), (16, 8.2, 3, _WHITE), (10.5, 16.4, 2.6, _ORANGE))


def save(path: Path) -> None:
    """Saves the icon as a PNG file of 1,024 pixels square."""
    image = Image.new("RGBA", (24 * _UNIT, 24 * _UNIT))
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle(_pixels(1, 1, 23, 23), 5 * _UNIT, _BLUE)
    for y, end in _LINES:
        draw.rounded_rectangle(_pixels(4, y - 0.8, end, y + 0.8), _UNIT // 2, _TEXT)
    draw.line([_pixels(x, y) for x, y, *_ in _FIXATIONS], _WHITE, round(0.7 * _UNIT))
    for x, y, radius, colour in _FIXATIONS:
        draw.circle(_pixels(x, y), radius * _UNIT, colour)
    image.reduce(3).save(path)  # which smooths the edges


def _pixels(*units: float) -> tuple[int, ...]:
    return tuple(round(value * _UNIT) for value in units)
