"""What the window remembers between runs. What is unreadable is dropped: none of it is data."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec
from PySide6.QtCore import QSettings

from replay.analysis.overview import Listing
from replay.plotting.figure_options import LAYERS, USUAL_LAYERS, FigureOptions

_VERSION = 1
_RECENT = 8
Value = TypeVar("Value")


class Bookmark(msgspec.Struct, frozen=True):
    """Where a study was left."""

    presentation: int = msgspec.field(default=0, name="showing")
    fixation: int = 0
    listing: Listing = msgspec.field(default_factory=Listing)
    columns: tuple[str, ...] = ()  # of the list of trials


class Arrangement(msgspec.Struct, frozen=True):
    """Which panes of the Replay view are open, and how they share its room."""

    # Panes that the user has closed or opened. The rest show if there is room.
    closed: frozenset[str] = frozenset()
    opened: frozenset[str] = frozenset()
    # The sizes that the user gave to each splitter's parts, for tall pages and for wide ones.
    sizes: dict[str, tuple[int, ...]] = {}
    following: bool = True  # whether a page too small to read is zoomed in on the eyes


class Memory(QSettings):
    """The window's stored preferences, and its bookmarks in recent studies."""

    def __init__(self) -> None:
        super().__init__(
            self.Format.IniFormat, self.Scope.UserScope, "Replay", f"window-{_VERSION}"
        )

    @property
    def places(self) -> dict[str, Bookmark]:
        """The bookmarks of recent studies by their folders, the latest first."""
        return self._recall("places", dict[str, Bookmark], {})

    def leave(self, folder: Path, place: Bookmark) -> None:
        """Remember where a study was left, and make it the most recent one."""
        here = {str(folder): place}
        self._keep("places", dict(list((here | self.places | here).items())[:_RECENT]))

    @property
    def view(self) -> FigureOptions:
        view = self._recall("view", FigureOptions, FigureOptions())
        # A layer that did not exist when the view was kept was not turned off.
        new = set(USUAL_LAYERS) - self._recall("layers", set[str], set(LAYERS) - {"stops"})
        return view.changed(layers=[name for name in LAYERS if name in new or name in view.layers])

    @view.setter
    def view(self, view: FigureOptions) -> None:
        self._keep("view", view)
        self._keep("layers", list(LAYERS))

    @property
    def dismissed(self) -> dict[str, list[str]]:
        """The notices that the user has dismissed, by the study's folder."""
        return self._recall("dismissed", dict[str, list[str]], {})

    def dismiss(self, folder: str, notice: str) -> None:
        known = self.dismissed
        self._keep("dismissed", known | {folder: [*known.get(folder, []), notice]})

    @property
    def arrangement(self) -> Arrangement:
        return self._recall("arrangement", Arrangement, Arrangement())

    @arrangement.setter
    def arrangement(self, arrangement: Arrangement) -> None:
        self._keep("arrangement", arrangement)

    def _recall(self, key: str, kind: Any, default: Value) -> Value:
        try:
            found: Value = msgspec.json.decode(str(self.value(key)), type=kind)
        except msgspec.DecodeError:
            return default
        return found

    def _keep(self, key: str, value: object) -> None:
        self.setValue(key, msgspec.json.encode(value).decode())
