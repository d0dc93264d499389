"""The replay of some screens as one HTML file, which needs no network and no Python."""

import base64
import gzip
import hashlib
import io
import os
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import count
from pathlib import Path
from string import Template

import msgspec
import numpy as np
from PySide6.QtGui import QImage

from replay import ragged
from replay.analysis.moment import Scanpath
from replay.errors import InputError
from replay.formats.output import replacing
from replay.phrases import counted, listed
from replay.plotting.canvas import fonts
from replay.plotting.export.figure_files import SOFTWARE
from replay.plotting.export.figures import Figures
from replay.plotting.share_options import (
    MOST_FIXATIONS,
    MOST_MEGABYTES,
    MOST_SCREENS,
    SHARED_PANELS,
)
from replay.plotting.web import screen_replay
from replay.plotting.web.chart_parts import THEME
from replay.progress import Progress, silent
from replay.study.study import Study

_FOLDER = Path(__file__).parent
_COLOURS = "paper", "ink", "muted", "faint", "grid", "reader", "model"
_LESS = "Select fewer screens, and make several files."


@dataclass(frozen=True, repr=False)
class SharedReplay:
    """A replay as a web page, as `replay.share` gives it. In a notebook, it plays in the cell.

    Attributes
    ----------
    html : str
        The whole page.
    screens : int
        How many it holds.
    """

    html: str
    screens: int

    def __repr__(self) -> str:
        return f"<Shared replay of {self.describe()}>"

    def describe(self) -> str:
        """The page's number of screens and its size, as in "6 screens (159 kB)"."""
        return f"{counted(self.screens, 'screen')} ({len(self.html.encode()) / 1000:,.0f} kB)"

    def _repr_html_(self) -> str:
        style = "width:100%;height:620px;border:1px solid #ccc"
        frame = f'title="Replay" sandbox="allow-scripts" style="{style}"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page to a file, whose name ends in .html."""
        check_name(path := Path(path))
        with replacing(path) as scratch:
            scratch.write_bytes(self.html.encode())


def check_name(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a shared replay is a web page. End its name with .html.")


def check_size(study: Study, presentations: Sequence[int]) -> str:
    """Refuses more screens or fixations than a shared replay may hold. Otherwise it returns their
    numbers, as in "6 screens with 240 fixations"."""
    fixations = int(np.diff(study.tables.presentations.offsets)[list(presentations)].sum())
    size = f"{counted(len(presentations), 'screen')} with {counted(fixations, 'fixation')}"
    if len(presentations) > MOST_SCREENS or fixations > MOST_FIXATIONS:
        raise InputError(
            f"That is {size}, and a shared replay holds at most {MOST_SCREENS:,} screens and "
            f"{MOST_FIXATIONS:,} fixations. {_LESS}"
        )
    return size


def check_panels(panels: Sequence[str]) -> None:
    if not panels or not set(panels) <= set(SHARED_PANELS):
        raise InputError(
            "panels: a shared replay shows one reader at a time, as they read. "
            f"Choose from: {listed(SHARED_PANELS)}."
        )


def make(
    figures: Figures, presentations: Sequence[int], anonymous: bool, progress: Progress = silent
) -> SharedReplay:
    """Builds the web page that replays these presentations, in this order, and holds nothing else
    of the study. With `anonymous`, numbers replace the names."""
    study, pictures = figures.analysis.study, _Pictures()
    check_panels(figures.options.panels)
    check_size(study, presentations)
    scanpaths = [Scanpath(figures.analysis, presentation) for presentation in presentations]
    if anonymous:
        replace_names(scanpaths)
    total, done, size, screens = sum(map(len, scanpaths)), count(1), 0, []

    def drawn() -> None:
        progress(next(done) / total, "Drawing the replay")

    for scanpath in scanpaths:
        recorded = screen_replay.record(figures, scanpath, pictures.id_of, drawn)
        packed = base64.b64encode(gzip.compress(msgspec.json.encode(recorded), 6, mtime=0))
        screens.append(f'<script type="text/plain" class="screen">{packed.decode()}</script>')
        if (size := size + len(packed)) + pictures.size > MOST_MEGABYTES * 10**6:
            raise InputError(
                f"The first {counted(len(screens), 'screen')} already take over {MOST_MEGABYTES} "
                f"MB, the limit of a shared replay. {_LESS}"
            )
    still = screen_replay.still(figures, scanpaths[0], pictures.id_of)
    script = _source("player.js")
    html = Template(_source("page.html")).substitute(
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=_style(),
        software=SOFTWARE,
        title=escape(" · ".join(filter(None, ["Replay", study.notice]))),
        notice=escape(study.notice),
        choices="".join(f"<option>{escape(_name(one))}</option>" for one in scanpaths),
        still=still,
        pictures="".join(pictures.elements.values()),
        screens="\n".join(screens),
    )
    return SharedReplay(html, len(scanpaths))


def replace_names(scanpaths: Sequence[Scanpath]) -> None:
    """Numbers the participants in the whole study's order, so that two files agree.

    Trials and screens are numbered too, as their names often hold the participant's.
    """
    study = scanpaths[0].analysis.study
    shown = (study.excerpt.source if study.excerpt else study.tables).presentations
    participant = ragged.group_ids(shown.table["participant"])
    trial = ragged.occurrence(participant[shown.trial_offsets[:-1]])[shown.trial]
    for scanpath in scanpaths:
        n = shown.by_key[scanpath.key]
        scanpath.key = scanpath.key._replace(
            participant=str(participant[n] + 1),
            trial=str(trial[n]),
            screen=str(shown.screen[n] + 1),
        )


def _name(scanpath: Scanpath) -> str:
    """A screen's entry in the chooser."""
    key, in_trial = scanpath.key, scanpath.in_trial
    nth = f"screen {scanpath.presentation - in_trial.start + 1}" if len(in_trial) > 1 else ""
    parts = f"Participant {key.participant}", f"trial {key.trial}", nth, scanpath.goal[:80]
    return " · ".join(filter(None, parts))


def _source(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")


def _style() -> str:
    """The page's style sheet, with the charts' colours and fonts as CSS variables."""
    values = {name: getattr(THEME, name) for name in _COLOURS}
    for name, family in (("sans", fonts.SANS), ("mono", fonts.MONO)):
        values[name] = f"'{family}', {fonts.STAND_INS[family]}"
    variables = "".join(f"--{name}:{value};" for name, value in values.items())
    return f":root{{{variables}}}\n{_source('page.css')}"


class _Pictures:
    """The screens' pictures, each once. Only their pixels are kept, and not their files' tags."""

    def __init__(self) -> None:
        self.elements: dict[str, str] = {}
        self.size = 0  # bytes

    def id_of(self, picture: QImage) -> str:
        """Stores a picture if it is new, and returns the id of its SVG element."""
        picture = picture.convertToFormat(QImage.Format.Format_RGBA8888)
        pixels, size = bytes(picture.constBits()), (picture.width(), picture.height())
        name = f"picture-{hashlib.sha256(pixels).hexdigest()[:12]}"
        if name not in self.elements:
            from PIL import Image  # slow to load

            Image.frombytes("RGBA", size, pixels).save(file := io.BytesIO(), "WEBP", quality=85)
            source = f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
            self.elements[name] = (
                f'<image id="{name}" width="{size[0]}" height="{size[1]}" href="{source}"/>'
            )
            self.size += len(source)
        return name
