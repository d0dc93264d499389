"""Every setting of the models, editable live."""

from PySide6.QtWidgets import QWidget

from replay.app.core.state import State
from replay.app.parts import widgets
from replay.app.parts.form import Form
from replay.stopping.registry import RULES
from replay.study.settings import Settings

RESET = "Reset to the Papers' Values"
_SECTIONS = {
    **dict(rule.settings for rule in RULES.values() if rule.settings),
    "The previous paragraph": ("strong", "weak"),
    "Glances and finishing": ("glance", "finish_share", "ending_share", "ending_fixations"),
    "Perceptual window": ("window_left", "window_right"),
    "Fixations and words": ("lines", "boxes", "reach_vertical", "reach_sideways"),
}
# The others describe the recording, and the papers have no value for them.
_OF_THE_PAPERS = {name for names in _SECTIONS.values() for name in names} - {"lines", "boxes"}


def reset(state: State) -> None:
    state.change(RESET, **{name: Settings.fields()[name].default for name in _OF_THE_PAPERS})


class SettingsTab(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.form = state, Form(Settings, _SECTIONS, folded=["Fixations and words"])
        resetting = widgets.button(RESET, lambda: reset(state))
        self.setLayout(widgets.column(self.form, widgets.row(resetting, margin=9), None))
        self.form.changed.connect(lambda name, value: state.change(**{name: value}))
        state.opened.connect(self._show)
        state.edited.connect(self._show)

    def _show(self) -> None:
        self.form.show_values(self.state.study.settings)
