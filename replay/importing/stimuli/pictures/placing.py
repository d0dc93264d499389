"""Where a picture stood on the screen, for one that did not simply fill it pixel for pixel."""

import atexit
import re
import shutil
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from replay.arrays import Bools
from replay.errors import InputError
from replay.importing.import_options import ImportOptions
from replay.importing.records import Areas, ImportLog, Placement, Record
from replay.importing.stimuli.pictures.ink import open_picture
from replay.phrases import quoted

Size = tuple[int, int]  # width and height
Rectangle = tuple[float, float, float, float]  # left, top, width and height, in screen pixels

_LARGEST_SIDE = 10_000  # pixels of a screen
_SAME_SIZE = 1  # pixels; DISPLAY_COORDS ends at either 1919 or 1920
_REACH = 2  # line heights around the words, for drift
_MOST_ASTRAY = 0.4  # of the fixations; readers spend far fewer on anything but the text
_REMEDY = (
    "Say where it stood with --picture-place: centre, fit or fill (with --screen-size), "
    "top-left, or LEFT,TOP,WIDTH,HEIGHT in pixels."
)


class PicturePlacer:
    """Gives each screen its picture as it stood there, and moves the boxes found in it."""

    def __init__(self, options: ImportOptions, log: ImportLog) -> None:
        self.options, self.log = options, log
        self._sizes: dict[Path, Size] = {}
        self._astray: dict[Path, list[Bools]] = {}  # by fixation, where the place is only assumed

    def place(self, areas: Areas, record: Record, picture: Path | None) -> Areas:
        """A screen's word boxes and picture, moved to where the picture stood on the screen.

        `areas` has a picture of its own only if its boxes are in that picture's pixels.
        """
        if picture is None:
            return areas
        if picture not in self._sizes:
            self._sizes[picture] = open_picture(picture).size
        size, screen = self._sizes[picture], self.options.size() or record.screen_size
        stated = _chosen(self.options.picture_place, size, screen) or record.placement
        if not stated:
            self._assume_whole_screen(areas, record, picture, screen)
            return replace(areas, picture=picture)
        left, top, width, height = rectangle = _rectangle(stated, size, picture)
        if np.allclose(rectangle, (0, 0, *size), atol=_SAME_SIZE):
            return replace(areas, picture=picture)
        self.log.note(f"shown at {width:g}×{height:g} pixels, from ({left:g}, {top:g}).", picture)
        box = areas.box
        if areas.picture:
            scale = np.tile([width / size[0], height / size[1]], 2)
            box = np.round(box * scale + [left, top, left, top], 2)
        copy = _as_on_screen(picture, picture.stat().st_mtime_ns, rectangle, screen)
        return replace(areas, box=box, picture=copy)

    def _assume_whole_screen(
        self, areas: Areas, record: Record, picture: Path, screen: Size | None
    ) -> None:
        size = self._sizes[picture]
        if screen and not np.allclose(size, screen, atol=_SAME_SIZE):
            problem = (
                f"the picture is {size[0]}×{size[1]} pixels and the screen {screen[0]}×{screen[1]}"
            )
            if areas.picture:
                raise InputError(f"{picture}: {problem}, so its words have no place. {_REMEDY}")
            self.log.note(f"{problem}; it is drawn at the top left. {_REMEDY}", picture)
        elif not screen and areas.picture:
            position = np.column_stack([record.fixations["x"], record.fixations["y"]])
            reach = _REACH * np.median(areas.box[:, 3] - areas.box[:, 1])
            low, high = areas.box[:, :2].min(axis=0) - reach, areas.box[:, 2:].max(axis=0) + reach
            astray = np.asarray(((position < low) | (position > high)).any(axis=1))
            self._astray.setdefault(picture, []).append(astray)

    def check(self) -> None:
        """Check, by the fixations, for pictures that were moved on a screen of unknown size."""
        astray = [flags for screens in self._astray.values() for flags in screens]
        if astray and (share := np.concatenate(astray).mean()) > _MOST_ASTRAY:
            raise InputError(
                f"{quoted(path.name for path in self._astray)}: {share:.0%} of the fixations are "
                f"away from the words, so the picture may have been moved or scaled. {_REMEDY}"
            )


def _chosen(choice: str, size: Size, screen: Size | None) -> Placement | None:
    choice = choice.strip().lower().replace("center", "centre")
    if not choice:
        return None
    if choice == "top-left":
        return Placement(0, 0)
    if choice in ("centre", "fit", "fill"):
        if not screen:
            raise InputError(
                f"picture place: “{choice}” needs the screen's size, as in --screen-size 1920x1080."
            )
        scale = np.divide(screen, size)
        width, height = np.multiply(size, {"centre": 1, "fit": scale.min(), "fill": scale}[choice])
        return Placement(screen[0] / 2, screen[1] / 2, width, height, centred=True)
    if not re.fullmatch(r"-?\d+(\.\d+)?(\s*,\s*-?\d+(\.\d+)?){3}", choice):
        raise InputError(f"picture place: “{choice}” is not a place. {_REMEDY}")
    left, top, width, height = map(float, choice.split(","))
    return Placement(left, top, width, height)


def _rectangle(placement: Placement, size: Size, picture: Path) -> Rectangle:
    width = size[0] if placement.width is None else placement.width
    height = size[1] if placement.height is None else placement.height
    back = 0.5 if placement.centred else 0
    rectangle = placement.x - back * width, placement.y - back * height, width, height
    if not (min(width, height) >= 1 and np.abs(rectangle).max() <= _LARGEST_SIDE):
        raise InputError(
            f"{picture}: no screen shows it at {width:g}×{height:g} pixels from "
            f"({rectangle[0]:g}, {rectangle[1]:g}). {_REMEDY}"
        )
    return rectangle


@cache
def _as_on_screen(picture: Path, _modified: int, rectangle: Rectangle, screen: Size | None) -> Path:
    """A copy under the same name, in a folder that lasts until Replay ends."""
    left, top, width, height = map(round, rectangle)
    shown = open_picture(picture).resize((width, height), Image.Resampling.LANCZOS)
    size = screen or (max(left + width, 1), max(top + height, 1))
    whole = Image.new("RGBA", size, shown.getpixel((0, 0)))
    whole.paste(shown, (left, top))
    folder = tempfile.mkdtemp(prefix="replay-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    whole.save(copy := Path(folder) / f"{picture.stem}.png", compress_level=1)
    return copy
