"""The pixels of a picture that may be letters: no frames, rules, panels, photographs or dots."""

from pathlib import Path

import numpy as np
import scipy  # which loads its slow parts on first use
from numpy.typing import NDArray
from PIL import Image

from replay.arrays import Bools
from replay.errors import InputError

_MOST_PIXELS = 50_000_000
_INK_CONTRAST = 0.35  # of the strongest; fainter pixels are smoothing or JPEG's ripples
_SMALLEST_PANEL = 16, 40  # pixels high and wide: room for a small word
_PANEL_COLOUR = 0.55  # the least share of a panel that has its one colour
_PANEL_EDGE = 3  # pixels of border and smoothing
_DEEPEST_PANEL = 2  # a button on a sheet
# In heights of a tall letter.
_TALLEST = 3  # a large heading
_FRAME = 1.4, 2.5  # the least height and width of an outline around a word
_RULE = 0.35, 4  # the greatest height and least width of a ruled line
_LARGE_DOT = 1.6  # no round letter is taller
_SOLID_DOT = 0.6  # nor is any solid one
_BESIDE = 0.7  # of its own height
_ROUND = 0.8  # a dot's shorter side, as a share of its longer
# Shares of ink.
_MIRRORED = 0.8  # of a dot, that its mirror image covers; of an “a” or an “e” it is less
_DISC = 0.7  # of its square: π/4, less the smoothing
_PHOTOGRAPH = 0.25  # of its middle, where a frame or a table has next to none

Grey = NDArray[np.int16]  # rows × columns, from 0 to 255


def open_picture(path: Path) -> Image.Image:
    """Open a picture's file as an RGBA image."""
    try:
        with Image.open(path) as picture:
            if picture.width * picture.height > _MOST_PIXELS:
                raise ValueError(f"over {_MOST_PIXELS:,} pixels")
            return picture.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(
            f"{path}: this picture cannot be read ({error}). Save it as PNG."
        ) from None


def read_ink(path: Path) -> Bools:
    """Rows × columns."""
    return _without_ornaments(_ink(_shades(path), _DEEPEST_PANEL))


def letters_on_white(path: Path) -> Image.Image:
    """The letters alone, dark on white, with their smoothing."""
    grey = _shades(path)
    ink = _without_ornaments(_ink(grey, _DEEPEST_PANEL))
    near = scipy.ndimage.binary_dilation(ink, iterations=2)
    if not ink.any() or near.all():
        return Image.new("L", (1, 1), "white")
    paper = np.bincount(grey[near & ~ink]).argmax()
    contrast = np.where(near, abs(grey - paper), 0)
    return Image.fromarray((255 - 255.0 * contrast / max(contrast.max(), 1)).astype(np.uint8))


def _shades(path: Path) -> Grey:
    grey, opacity = np.moveaxis(np.asarray(open_picture(path).convert("LA"), np.int16), 2, 0)
    mostly_transparent = (opacity < 128).mean() > 0.5
    return np.asarray(opacity if mostly_transparent else grey)


def is_dot(mark: Bools) -> bool:
    """Whether the ink is as wide as high and the same in both mirrors: a disc, ring or cross."""
    rows = np.flatnonzero(mark.any(axis=1))
    mark = mark[rows[0] : rows[-1] + 1]
    mirrors = np.array([mark[::-1], mark[:, ::-1]])
    near = scipy.ndimage.binary_dilation(mark)  # allows for a pixel of smoothing
    return bool(
        min(mark.shape) > _ROUND * max(mark.shape)
        and mirrors[:, mark].mean(axis=1).min() > _MIRRORED
        and not mirrors[:, ~near].any()
    )


def _ink(grey: Grey, depth: int) -> Bools:
    """What differs from the commonest shade. A panel has its own, so it is read by itself."""
    contrast = abs(grey - np.bincount(grey.ravel()).argmax())
    ink: Bools = contrast > _INK_CONTRAST * contrast.max()
    if not depth:
        return ink
    shapes = scipy.ndimage.label(ink)[0]
    for number, place in enumerate(scipy.ndimage.find_objects(shapes), 1):
        if np.less(ink[place].shape, _SMALLEST_PANEL).any():
            continue
        shape = shapes[place] == number
        if np.bincount(grey[place][shape] // 8).max() < _PANEL_COLOUR * shape.size / 2:
            continue
        whole = scipy.ndimage.binary_fill_holes(shape)
        inside = scipy.ndimage.binary_erosion(whole, iterations=_PANEL_EDGE)
        if shape.sum() > _PANEL_COLOUR * whole.sum() and inside.mean() > _PANEL_COLOUR:
            shade = np.bincount(grey[place][inside]).argmax()
            on_panel = _ink(np.where(inside, grey[place], shade), depth - 1)
            plain = on_panel.mean() < 1 - _PANEL_COLOUR and (grey[place] == shade).mean() > 0.2
            ink[place][whole] = on_panel[whole] & plain
    return ink


def _without_ornaments(ink: Bools) -> Bools:
    shapes, count = scipy.ndimage.label(ink, np.ones((3, 3)))
    if not count:
        return ink
    places = list(filter(None, scipy.ndimage.find_objects(shapes)))
    sizes = np.array([ink[place].shape for place in places])
    tall_letter = np.percentile(sizes[:, 0], 75, method="lower")
    high, wide = sizes.T / tall_letter
    ornament = (high > _TALLEST) | ((high < _RULE[0]) & (wide > _RULE[1]))
    for n in np.flatnonzero(~ornament & (high > _SOLID_DOT)):
        shape = shapes[places[n]] == n + 1
        if high[n] > _FRAME[0] and wide[n] > _FRAME[1]:
            ornament[n] = not _middle(shape).any()
        elif high[n] > _LARGE_DOT or shape.mean() > _DISC:
            unlike_a_letter = high[n] > _LARGE_DOT or _middle(shape).all()
            ornament[n] = unlike_a_letter and _stands_alone(ink, places[n]) and is_dot(shape)
    letters: Bools = np.append(False, ~ornament)[shapes]
    for n in np.flatnonzero(ornament):
        shape = shapes[places[n]] == n + 1
        photograph = high[n] > _TALLEST and _middle(shape).mean() > _PHOTOGRAPH
        if photograph or (high[n] <= _TALLEST and is_dot(shape)):
            letters[places[n]] = False  # with the flecks in it, or the dot in a ring
    return letters


def _stands_alone(ink: Bools, place: tuple[slice, ...]) -> bool:
    """An O or an H is as symmetrical as a dot, but has other letters beside it."""
    rows, columns = place
    reach = round(_BESIDE * (rows.stop - rows.start))
    before = ink[rows, max(columns.start - reach, 0) : columns.start]
    return not (before.any() or ink[rows, columns.stop : columns.stop + reach].any())


def _middle(shape: Bools) -> Bools:
    """A mask of a picture's middle: all but a quarter of its shorter side at each edge."""
    rows, columns = shape.shape
    edge = min(rows, columns) // 4
    return shape[edge : rows - edge, edge : columns - edge]
