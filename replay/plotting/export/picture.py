"""A figure in memory, for a notebook to show."""

from dataclasses import dataclass

from replay.plotting.export import figure_files
from replay.plotting.export.sheet import Sheet

_ENLARGED = 1.25  # on a screen, as type that suits print is small there


@dataclass(frozen=True, repr=False)
class Picture:
    """A figure as `replay.figure` gives it without a file. A notebook shows it.

    Attributes
    ----------
    png : bytes
    caption : str
        A draft, which says what the figure shows.
    width : int
        Pixels, at which a notebook shows it.
    """

    png: bytes
    caption: str
    width: int

    @staticmethod
    def of(sheet: Sheet) -> "Picture":
        png = figure_files.encode(sheet, "png", {})
        return Picture(png, sheet.caption, round(sheet.width * _ENLARGED))

    def __repr__(self) -> str:
        return f"<Picture: {self.caption}>"

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png, {"width": self.width}
