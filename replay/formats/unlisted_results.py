"""Recognising the results of Replay 0.1.0, which kept no record of what it wrote.

Nothing tells whether one was edited since, so they move to replaced/ in place of being deleted.
"""

import re
from collections.abc import Collection
from itertools import takewhile
from pathlib import Path

# In settings.json, fit.json and every figure's metadata.
_STAMP = re.compile(rb'"replay": ?"0\.1\.0"')
# The one file that is not kept: it held private notes, and results get published.
WITH_NOTES = "settings.json"
_FIGURES = ("png", "svg", "pdf", "tiff")
_FIT_PANELS = "choices conditions counts errors lines parameters posterior sensitivity stops"
# Of the first line, where every name was in quotes and the user's own columns could follow.
_HEADERS = {
    "fixations.csv": ".*,gap,gap0,successes,failures,x_corrected,y_corrected,line_confidence,.*",
    "visits.csv": "participant,trial,screen,paragraph,visit,condition,fixations,prior_paragraph,.*",
    "words.csv": "participant,trial,screen,paragraph,word,.*,processed_rank,position,line,.*",
    "conditions.csv": "condition,fixations,duration,saccade,regressions,fixations_se,.*,visits",
    "participants.csv": "participant,slope,intercept",
    "sensitivity.csv": "window_left,window_right,rank,visits,published_error,.*",
    "paragraphs.csv": "goal,paragraph,words,unknown,sim,class,stop_alone,stop_after_best,text",
    "curves.csv": "goal,paragraph,rank,word,cosine,sim",
}
_PANEL_HEADERS = (
    "series(,(x|y|slope|intercept|low|high|value))+",
    "fixation,x,y,duration,regression,excluded",
    "rank,sim,gap,gap0,prior_sim,reader_stop,gap_stop,kantor_stop(,other_space)?",
    "p,prior,now",
    "successes,failures,quits_at_failures",
    "length,probability",
    "participant,time,x,y,rank,gap",
    r"word,\w+",
    "",
)
_METHODS = b"Stops were modelled with Replay 0.1.0, after "
_LONGEST_HEADER = 2**20  # bytes


def of(folder: Path, result: str) -> list[str]:
    """The names of the files that are there of that result: "fit", say, or a figure's name."""
    if result == "analysis" and _is_stamped(folder / "settings.json"):
        return ["settings.json", *_tables(folder, "fixations", "visits", "words")]
    if result == "fit" and _is_stamped(folder / "fit.json"):
        figures = [f"{panel}.{kind}" for panel in _FIT_PANELS.split() for kind in ("pdf", "png")]
        methods = ["methods.txt"] if _METHODS in _content(folder / "methods.txt") else []
        tables = _tables(folder, "conditions", "participants", "sensitivity")
        return ["fit.json", *methods, *tables, *(n for n in figures if _is_stamped(folder / n))]
    if result == "design":
        return _tables(folder, "paragraphs", "curves")
    stem, _, kind = result.rpartition(".")
    if kind.lower() not in _FIGURES:
        return []
    panels = (f"{stem}-{letter}.csv" for letter in "abcdefghijklmnopqrstuvwxyz")
    data = list(takewhile(lambda name: _has_header(folder / name, _PANEL_HEADERS), panels))
    stamped = [n for n in (f"{stem}.{k}" for k in _FIGURES if data) if _is_stamped(folder / n)]
    return [result] * _is_stamped(folder / result) + (data if stamped else [])


def _tables(folder: Path, *stems: str) -> list[str]:
    names = (f"{stem}.csv" for stem in stems)
    return [name for name in names if _has_header(folder / name, [_HEADERS[name]])]


def _has_header(path: Path, patterns: Collection[str]) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        line = file.readline(_LONGEST_HEADER).decode(errors="replace").removesuffix("\n")
    names = line[1:-1].replace('","', ",")
    quoted = not line or line == f'"{line[1:-1]}"'
    return quoted and any(re.fullmatch(pattern, names) for pattern in patterns)


def _is_stamped(path: Path) -> bool:
    return bool(_STAMP.search(_content(path)))


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
