"""An author's own words in place of a figure's.

A change reads PART=TEXT. PART is one of `PARTS`, or the present words of any other label; a
panel's letter before it, as in "b.title", keeps the change to that panel. No TEXT removes it.
"""

import copy
import re
import string
from collections.abc import Iterable, Sequence
from dataclasses import replace

from replay.errors import InputError
from replay.plotting.canvas.chart import Axis, Chart
from replay.plotting.canvas.theme import Theme

PARTS = {
    "title": "Title",
    "subtitle": "Subtitle",
    "x": "Horizontal axis",
    "y": "Vertical axis",
    "bar": "Colour bar",
}


def letter(n: int) -> str:
    """The letter of a figure's nth panel, counted from 0. Panels past z have none."""
    return string.ascii_lowercase[n : n + 1]


def changes(wording: Iterable[str]) -> dict[str, str]:
    """Parses PART=TEXT changes into the new text for each part. An equals sign after a space
    belongs to the label itself, unless there is no other."""
    found = {}
    for change in wording:
        if not (sign := re.search(r"(?<! )=", change) or re.search("=", change)):
            raise InputError(
                f"wording: write “{change}” as PART=TEXT, such as “a.title=Experiment 1”."
            )
        found[change[: sign.start()].strip()] = change[sign.end() :].strip()
    return found


def words_of(chart: Chart, theme: Theme) -> dict[str, str]:
    """Each part that the chart has, with its present words."""
    bar = chart.colour_bar(theme)
    axes = {name: axis for name, axis in (("x", chart.x), ("y", chart.y)) if axis}
    others = [
        *(key.text for key in chart.legend(theme)),
        *chart.inscriptions,
        *(name for axis in axes.values() for name in axis.names),
    ]
    return {
        "title": chart.title,
        "subtitle": " · ".join(filter(None, chart.notes)),
        **{name: axis.label for name, axis in axes.items()},
        **({"bar": bar.title} if bar else {}),
        **{text: text for text in others if text and text not in PARTS},
    }


def all_words(charts: Sequence[Chart], theme: Theme) -> dict[str, str]:
    """The present words of every part of a figure, under keys such as "b.title"."""
    return {
        f"{letter(n)}.{part}": text
        for n, chart in enumerate(charts[: len(string.ascii_lowercase)])
        for part, text in words_of(chart, theme).items()
    }


def part_name(key: str) -> str:
    """The name that users see for a key of `all_words`: "b.title" gives "b: Title"."""
    return f"{key[0]}: {PARTS.get(key[2:], 'Label')}"


def _names(n: int, part: str, text: str) -> list[str]:
    """What a change may call a part of the nth panel, the most exact first."""
    return [name for own in (part, text) if own for name in (f"{letter(n)}.{own}", own)]


def unmatched(parts: Iterable[str], charts: Sequence[Chart], theme: Theme) -> list[str]:
    """Those of `parts` that name nothing in any of the charts."""
    known = {
        name
        for n, chart in enumerate(charts)
        for part, text in words_of(chart, theme).items()
        for name in _names(n, part, text)
    }
    return [part for part in parts if part not in known]


def reworded(chart: Chart, n: int, wanted: dict[str, str], titles: bool, theme: Theme) -> Chart:
    """A figure's nth chart with the `wanted` changes, as a copy if anything changes. Without
    `titles`, it has only the title and subtitle that the author wrote."""
    if titles and not wanted:
        return chart
    present, new = words_of(chart, theme), {}
    for part, text in present.items():
        if name := next((name for name in _names(n, part, text) if name in wanted), None):
            new[part] = wanted[name]
    new = ({} if titles else {"title": "", "subtitle": ""}) | new
    chart = copy.copy(chart)
    chart.title = new.get("title", chart.title)
    chart.notes = (new["subtitle"],) if "subtitle" in new else chart.notes
    chart.x, chart.y = _axis(chart.x, "x", new), _axis(chart.y, "y", new)
    chart.rewording = {present[p]: text for p, text in new.items() if p == "bar" or p not in PARTS}
    return chart


def _axis(axis: Axis | None, part: str, new: dict[str, str]) -> Axis | None:
    if not axis:
        return None
    names = tuple(name if name in PARTS else new.get(name, name) for name in axis.names)
    short = "" if part in new else axis.short
    return replace(axis, label=new.get(part, axis.label), short=short, names=names)
