"""The export dialog's choices: the few that matter first, and the rest folded away."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QAbstractItemView, QListWidget

from replay.app.dialogs.export_words import WordsTable
from replay.app.parts import messages, widgets
from replay.app.parts.form import Form, add_row
from replay.app.parts.two_conditions import TwoConditions
from replay.plotting.charts.word_values import tint_choices
from replay.plotting.figure_options import LAYERS, STILL_ONLY, FigureOptions
from replay.plotting.panels import PANELS
from replay.plotting.share_options import SHARED_LOOK, SHARED_PANELS
from replay.study.study import Study

WORDS, PAGE, LOOK = "Your own words", "The moment and the page", "Type, colour and styles"
_SECTIONS = {
    "": ("width_mm", "height_mm", "measure"),
    WORDS: ("titles", "legends", "letters", "caption"),
    PAGE: ("from_fixation", "fixation", "crop", "tint", "numbers", "fade", "beside"),
    LOOK: ("font", "dpi", "grey"),
}
_ROWS_OF_PANELS = 10


class ExportForm(Form):
    def __init__(self, panels: Sequence[str], study: Study | None) -> None:
        """`panels` are those on offer."""
        super().__init__(FigureOptions, _SECTIONS, ("font", "tint"), folded=list(_SECTIONS)[1:])
        self.offered, self.study = panels, study
        self.editors["font"].offer(
            {"": "Replay's own"} | dict.fromkeys(QFontDatabase.families(), ""), ""
        )
        self.editors["tint"].setEditable(False)
        self.editors["tint"].offer(
            {"": "Similarity to the goal"} | (tint_choices(study) if study else {}), ""
        )
        self.panels = widgets.named(
            QListWidget(), "Panels", "Tick the panels, and drag them into order."
        )
        self.layers = widgets.named(QListWidget(), "What the page shows")
        self.words, self.conditions = WordsTable(), TwoConditions()
        self._arrange()
        self.layers.itemChanged.connect(
            lambda: self.changed.emit("layers", widgets.ticked(self.layers))
        )
        for signal in (self.panels.itemChanged, self.panels.model().rowsMoved):
            signal.connect(self._panels_changed)
        self.words.changed.connect(lambda: self.changed.emit("wording", self.words.wording))
        self.conditions.changed.connect(lambda compare: self.changed.emit("compare", compare))

    def _arrange(self) -> None:
        self.panels.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        line = self.fontMetrics().height()
        self.panels.setFixedHeight(min(len(self.offered), _ROWS_OF_PANELS) * line + 8)
        self.layers.setFixedHeight(len(LAYERS) * line + 8)
        movers = [
            widgets.flat_button(text, lambda by=by: self._move_panel(by), "The selected panel")  # type: ignore[misc]
            for text, by in (("Move Up", -1), ("Move Down", 1))
        ]
        heading = widgets.row(messages.label("Panels", role="title"), None, *movers)
        self._panels_row = widgets.holding(widgets.column(heading, self.panels, gap=2))
        self.rows.insertRow(2, self._panels_row)
        self.rows.insertRow(4, self.conditions)
        hint = messages.label(
            "Click any words to change them. Delete them to leave them out.", role="hint"
        )
        for part in (hint, self.words, widgets.button("Restore All the Words", self.words.restore)):
            add_row(self.rows_under[WORDS], "", part)
        add_row(self.rows_under[PAGE], "", self.layers)

    def fill_lists(self, options: FigureOptions) -> None:
        titles = {name: PANELS[name].title for name in (*options.panels, *self.offered)}
        with QSignalBlocker(self.panels), QSignalBlocker(self.layers):
            widgets.fill_ticked(self.panels, titles, options.panels)
            widgets.fill_ticked(self.layers, LAYERS, options.layers)

    def show_options(self, options: FigureOptions, video: bool, batch: bool, web: bool) -> None:
        """Only the rows that can change this figure show."""
        self.show_values(options)
        of_moment = ("fixation", "from_fixation") if batch else ()
        idle = {*options.unused, *of_moment, *(STILL_ONLY if video else ())}
        idle |= set(FigureOptions.fields()).difference(SHARED_LOOK) if web else set()
        for name, widget in (
            self.editors | {"layers": self.layers, "compare": self.conditions}
        ).items():
            self.show_row(
                widget,
                name not in idle and (bool(self.offered) or name not in ("measure", "compare")),
            )
        self.show_row(self._panels_row, bool(self.offered))
        self.show_section(PAGE, "page" in self.offered)
        for section in (WORDS, LOOK):
            self.show_section(section, not web)
        for item in map(self.panels.item, range(self.panels.count())):
            item.setHidden(web and item.data(Qt.ItemDataRole.UserRole) not in SHARED_PANELS)

    def _panels_changed(self) -> None:
        self.changed.emit("panels", widgets.ticked(self.panels))

    def _move_panel(self, by: int) -> None:
        row = self.panels.currentRow()
        if row >= 0 and 0 <= row + by < self.panels.count():
            self.panels.insertItem(row + by, self.panels.takeItem(row))
            self.panels.setCurrentRow(row + by)
            self._panels_changed()
