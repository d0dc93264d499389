"""The panel for correcting, excluding and noting. While it shows, the page is editable."""

from msgspec import structs
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from replay.app.core.state import State
from replay.app.parts import messages, widgets
from replay.app.parts.form import Form
from replay.app.parts.inputs import NumberBox
from replay.app.views.corrector import Corrector
from replay.errors import InputError
from replay.options import exact
from replay.study.settings import Settings

_HELP = (
    "Click a fixation, and Shift-click or Shift-drag for more. 1 to 9 sends them to that line, "
    "and Shift+Up or Down to the next. Ctrl+Shift+Up or Down moves the stretch that slipped with "
    "it, and Ctrl+Up or Down the whole screen. 0 resets them, X excludes them, and dragging "
    "moves one."
)
_RULES = "lines", "short_fixations", "shortest", "merge_within"
_REASON = "Reason, which goes into the results"
_FARTHEST = 10_000  # pixels


class CorrectionsTab(QWidget):
    def __init__(self, state: State, corrector: Corrector) -> None:
        super().__init__()
        self.state, self.corrector = state, corrector
        self.shifts = [
            widgets.named(
                NumberBox("2", -_FARTHEST, _FARTHEST, "px"),
                f"Shift {way}, px",
                f"Moves all of this screen's fixations {way}, or the other way if negative.",
            )
            for way in ("right", "down")
        ]
        self.screen_out = QCheckBox("Exclude this screen")
        self.reader_out = QCheckBox("Exclude this participant")
        self.screen_reason, self.reader_reason = (
            widgets.named(QLineEdit(placeholderText=_REASON), f"Reason for excluding this {what}")
            for what in ("screen", "participant")
        )
        self.starred = QCheckBox("Star this trial")
        self.note = QPlainTextEdit(
            placeholderText="A private note on this trial", tabChangesFocus=True
        )
        self.note.setAccessibleName("A private note on this trial")
        self.note.setFixedHeight(64)
        self.rules = Form(Settings, {"Rules for the whole study": _RULES})
        self._arrange()
        self._connect()

    def _arrange(self) -> None:
        self.rules.rows.setContentsMargins(0, 0, 0, 0)
        parts = (
            messages.label(_HELP, role="hint"),
            messages.label("This screen", role="heading"),
            widgets.row("Shift right", self.shifts[0], "down", self.shifts[1]),
            *(self.screen_out, self.screen_reason),
            widgets.button("Clear Its Corrections", self.corrector.clear),
            messages.label("This trial and participant", role="heading"),
            *(self.starred, self.note, self.reader_out, self.reader_reason, self.rules),
        )
        self.setLayout(widgets.column(*parts, None, margin=10))

    def _connect(self) -> None:
        state, corrector = self.state, self.corrector
        for box in self.shifts:
            box.changed.connect(self._shifted)
        self.screen_out.clicked.connect(
            lambda on: corrector.change_screen("Exclude or Include the Screen", excluded=on)
        )
        self.reader_out.clicked.connect(corrector.exclude_participant)
        self.screen_reason.textEdited.connect(self._screen_reason_typed)
        self.reader_reason.textEdited.connect(self._reader_reason_typed)
        self.starred.clicked.connect(lambda on: corrector.change_note("Star the Trial", starred=on))
        self.note.textChanged.connect(
            lambda: corrector.change_note("Edit the Note", note=self.note.toPlainText())
        )
        self.rules.changed.connect(lambda name, value: state.change(**{name: value}))
        state.scanpath_changed.connect(self._show)
        state.edited.connect(self._show)

    def _screen_reason_typed(self, reason: str) -> None:
        edit = structs.replace(self.corrector.edit, reason=reason)
        corrections = self.state.study.corrections.with_edit(edit)
        self.state.correct("Edit the Screen's Reason", corrections, merge=True)

    def _reader_reason_typed(self, reason: str) -> None:
        participant = self.corrector.edit.participant
        corrections = self.state.study.corrections.with_reason(participant, reason)
        self.state.correct("Edit the Participant's Reason", corrections, merge=True)

    def _shifted(self) -> None:
        try:
            x, y = (
                min(max(float(exact(box.text())), -_FARTHEST), _FARTHEST) for box in self.shifts
            )
            self.corrector.change_screen("Shift the Screen", shift=(x, y))
        except InputError as error:
            self.state.tell(str(error))
        self._show()

    def _show(self) -> None:
        edit, note, study = self.corrector.edit, self.corrector.note, self.state.study
        for box, value in zip(self.shifts, edit.shift, strict=True):
            box.show_value(value)
        self.screen_out.setChecked(edit.excluded)
        self.reader_out.setChecked(edit.participant in study.corrections.excluded_participants)
        for tick, field, reason in (
            (self.screen_out, self.screen_reason, edit.reason),
            (self.reader_out, self.reader_reason, study.corrections.reason_for(edit.participant)),
        ):
            field.setVisible(tick.isChecked())
            if field.text() != reason:
                field.setText(reason)
        self.starred.setChecked(note.starred)
        if self.note.toPlainText() != note.note:
            with QSignalBlocker(self.note):
                self.note.setPlainText(note.note)
        self.rules.show_values(study.settings)
