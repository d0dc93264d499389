"""Every setting of the models, editable live."""

from PySide6.QtWidgets import QWidget

from replay.app.core.state import State
from replay.app.parts import widgets
from replay.app.parts.form import Form
from replay.formats.studies.named_files import FILE_SETTINGS
from replay.stopping.registry import RULES
from replay.study.settings import Settings

RESET = "Reset to the Papers' Values"
_SECTIONS = {
    **dict(rule.settings for rule in RULES.values() if rule.settings),
    "Conditions": ("strong", "weak"),
    "Perceptual window": ("window_left", "window_right"),
    "Fixations and words": ("lines", "boxes", "reach_vertical", "reach_sideways"),
}
# These describe the recording, and the papers have no value for them.
_OF_THE_DATA = *FILE_SETTINGS, "lines", "boxes", "short_fixations", "shortest", "merge_within"


def reset(state: State) -> None:
    papers = {k: v for k, v in Settings().as_keywords().items() if k not in _OF_THE_DATA}
    state.change(RESET, **papers)


class SettingsTab(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.form = state, Form(Settings, _SECTIONS)
        resetting = widgets.button(RESET, lambda: reset(state))
        self.setLayout(widgets.column(self.form, widgets.row(resetting, margin=9), None))
        self.form.changed.connect(lambda name, value: state.change(**{name: value}))
        state.opened.connect(self._show)
        state.edited.connect(self._show)

    def _show(self) -> None:
        self.form.show_values(self.state.study.settings)
