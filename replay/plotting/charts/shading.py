"""A value for each word of a screen, as a tint behind it, with the key that explains it."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from replay.arrays import Floats, Ints
from replay.phrases import number
from replay.plotting.canvas.canvas import Canvas, Style
from replay.plotting.canvas.chart import ColourBar, LegendEntry
from replay.plotting.canvas.theme import Theme, mix
from replay.plotting.charts import page_text
from replay.plotting.charts.stimulus import Stimulus

_STEPS = 17  # odd, so that a scale of differences has one for no difference


@dataclass(frozen=True, eq=False)
class Shading:
    title: str  # with the unit
    values: Floats  # (words,) NaN leaves a word bare
    low: float
    high: float
    names: tuple[str, ...] = ()  # of categories, which `values` then number from 0
    diverging: bool = False  # from zero, in the middle
    open_ended: bool = False  # values go beyond both ends
    tone: str = ""  # a colour of the theme, in place of that of similarity

    def colours(self, theme: Theme) -> tuple[str, ...]:
        if self.tone:
            strongest = theme.pale(getattr(theme, self.tone), 0.4)
            theme = replace(theme, unrelated=theme.paper, related=strongest)
        return _colours(theme, len(self.names), self.diverging)

    @property
    def shades(self) -> Ints:
        """Each word's index into `colours`, or -1 for no tint: (words,)."""
        share = np.clip((self.values - self.low) / (self.high - self.low), 0, 1)
        steps = self.values if self.names else np.round(share * (_STEPS - 1))
        return np.nan_to_num(steps, nan=-1).astype(int)

    def draw(
        self, text: Stimulus, canvas: Canvas, under: bool = False, only: int | None = None
    ) -> None:
        """Draws a tint behind each word, or `only` in one block. With `under` it is a bar below the
        word, for words that are part of a picture."""
        shades = self.shades if only is None else np.where(text.block == only, self.shades, -1)
        half, colours = text.half_height, self.colours(canvas.theme)
        if under:
            box = np.array([text.left, text.y + half, text.right, text.y + 1.45 * half])
        else:
            left, right = page_text.edges(text, canvas.theme.font)
            box = np.array([left, text.y - half, right, text.y + half])
        for step in np.unique(shades[shades >= 0]).tolist():
            left, top, right, bottom = box[:, shades == step]
            canvas.boxes(left, top, right, bottom, Style(fill=colours[step]))

    def legend(self, theme: Theme) -> list[LegendEntry]:
        pairs = zip(self.names, self.colours(theme), strict=False)
        keys = [LegendEntry(name, Style(fill=colour), "box") for name, colour in pairs]
        return [LegendEntry(self.title, Style(), "heading"), *keys] if keys else []

    def colour_bar(self, theme: Theme) -> ColourBar | None:
        if self.names:
            return None
        under, over = ("≤ ", "≥ ") if self.open_ended else ("", "+" * self.diverging)
        ends = under + _plain(self.low), over + _plain(self.high)
        return ColourBar(self.title, *ends, self.colours(theme))

    def value_of(self, word: int) -> str:
        if np.isnan(value := self.values[word]):
            return number(value)
        return self.names[int(value)] if self.names else _plain(value)


def round_range(values: Floats) -> tuple[float, float]:
    """Round ends that hold all the values. The lower is 0 unless that wastes most of the scale."""
    known = values[np.isfinite(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    low = 0.0 if 0 <= low <= 0.8 * high or 0 < low == high else low
    high = high if high > low else low + 1
    step = 10 ** math.floor(math.log10(high - low)) / 2
    return math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step


def _plain(value: float) -> str:
    return (f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:z.4g}").replace("-", "−")


@lru_cache(maxsize=16)
def _colours(theme: Theme, categories: int, diverging: bool) -> tuple[str, ...]:
    shares = np.linspace(0, 1, categories or _STEPS).tolist()
    if theme.grey:  # which has only one direction to go in
        return tuple(map(theme.tint, shares))
    if categories:
        tones = [theme.pale(tone, 0.4) for tone in theme.series]
        second = theme.tint(1 if categories == 2 else 0.6)  # one of two is a highlight
        return (theme.unrelated, second, tones[0], *tones[2:])[:categories]
    if not diverging:
        return tuple(map(theme.tint, shares))
    less = theme.pale(theme.reader, 0.55)
    return tuple(
        mix(theme.unrelated, theme.related if share > 0.5 else less, abs(2 * share - 1))
        for share in shares
    )
