"""Beside the tabs: the replay's panes and zoom, and what tints its words."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from replay.app.core.state import State
from replay.app.parts import widgets
from replay.plotting.charts.scene import has_goal
from replay.plotting.charts.word_values import tint_choices

_BUTTONS = {
    "follow": "Follow",
    "alone": "Page Alone",
    "pane_gap": "Gap",
    "pane_searcher": "Searcher",
    "pane_chance": "Chance",
    "pane_timeline": "Timeline",
}


class ViewBar(QWidget):
    def __init__(self, state: State, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.state = state
        self.setLayout(row := widgets.row(gap=3))
        row.setContentsMargins(0, 2, 8, 3)
        tip = "Tint the words by a column of the stimuli, or by a reading measure"
        self.tint = widgets.menu_button("Tint By", self._tint_menu, tip)
        row.addWidget(self.tint)
        for name, text in _BUTTONS.items():
            actions[name].setIconText(text)
            button = widgets.named(QToolButton(), actions[name].text())
            button.setDefaultAction(actions[name])
            row.addSpacing(12 * (name == "pane_gap"))
            row.addWidget(button)

    def _tint_menu(self, menu: QMenu) -> None:
        if not self.state.is_open:
            return
        study, now = self.state.study, self.state.view.tint
        usual = "Similarity to the goal" if has_goal(study) else "Whether they were processed"
        for name, title in ({"": usual} | tint_choices(study)).items():
            widgets.add_tick(menu, title, name == now, partial(self.state.set_view, tint=name))
