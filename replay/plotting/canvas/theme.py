"""Colours and type sizes. Marks differ in shape and lightness too, so that grey loses nothing."""

from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtGui import QColor

from replay.plotting.canvas import fonts


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    muted: str
    faint: str
    grid: str
    reader: str
    model: str
    kantor: str
    regression: str
    unrelated: str  # the tint of a processed word, from here …
    related: str  # … to here
    series: tuple[str, ...]
    font: str = fonts.SANS
    size: int = fonts.SMALLEST
    # On the screen, text may shrink with the page, and headers keep their height.
    live: bool = False
    grey: bool = False
    dark: bool = False

    def on_screen(self, size: int = 12) -> "Theme":
        return replace(self, size=size, live=True)

    def over(self, dark: bool) -> "Theme":
        """This theme with colours of marks that show on a dark or a light picture."""
        names = ("ink", "muted", "reader", "regression", "model")
        if self.grey:
            return replace(self, **dict.fromkeys(names, self.paper)) if dark else self  # type: ignore[arg-type]
        ground = _BRIGHT if dark else LIGHT
        return replace(self, **{name: getattr(ground, name) for name in (*names, "series")})

    def pale(self, tone: str, strength: float) -> str:
        """The colour `tone` faded towards the paper's: `strength` 0 is paper, and 1 is `tone`."""
        return mix(self.paper, tone, strength)

    def tint(self, strength: float) -> str:
        """A processed word's colour, from unrelated to the goal (0) to related (1)."""
        return mix(self.unrelated, self.related, strength)


LIGHT = Theme(
    paper="#ffffff",
    ink="#1b2129",
    muted="#5b6673",
    faint="#aab3bd",
    grid="#e8ebef",
    reader="#0b6fb8",
    model="#cf4e00",
    kantor="#00805f",
    regression="#a8327f",
    unrelated="#e9edf2",
    related="#ffb92e",
    series=("#0b6fb8", "#d98a00", "#00805f", "#a8327f", "#4aa8dd", "#7a5c2e", "#5b4fc0", "#555555"),
)
DARK = Theme(
    paper="#1a1e24",
    ink="#e9edf2",
    muted="#a0aab6",
    faint="#59636f",
    grid="#2a3039",
    reader="#5cb6f5",
    model="#ff9255",
    kantor="#3fd0a2",
    regression="#ee8fcb",
    unrelated="#2b323c",
    related="#8a5d00",
    series=("#5cb6f5", "#f2b53c", "#3fd0a2", "#ee8fcb", "#a9def9", "#c9a36a", "#a79cf7", "#bbbbbb"),
    dark=True,
)
_BRIGHT = replace(DARK, reader="#9fdcff", regression="#ffb3e3", model="#ffd29e")
GREY = Theme(
    paper="#ffffff",
    ink="#111111",
    muted="#555555",
    faint="#b0b0b0",
    grid="#ebebeb",
    reader="#333333",
    model="#000000",
    kantor="#666666",
    regression="#000000",
    unrelated="#efefef",
    related="#a6a6a6",
    series=("#000000", "#777777", "#444444", "#999999"),
    grey=True,
)


@lru_cache(maxsize=2048)
def mix(start: str, end: str, share: float) -> str:
    """The colour that lies `share` (0 to 1) of the way between two #rrggbb colours."""
    pairs = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


@lru_cache(maxsize=2048)
def colour(name: str, opacity: float = 1) -> QColor:
    made = QColor(name)
    made.setAlphaF(opacity)
    return made
