"""A dialog that previews and then does long work, with progress, cancel and a line for problems."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from replay.app.core.state import State
from replay.app.parts import keyboard, messages, widgets
from replay.app.parts.form import Form
from replay.app.parts.job_bar import JobBar
from replay.errors import InputError
from replay.options import Options
from replay.progress import Progress

Chosen = TypeVar("Chosen", bound=Options)


class TaskDialog(QDialog):
    """A dialog for long work. A subclass lays itself out with `fill`, and defines `go`."""

    def __init__(self, parent: QWidget, state: State, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.state, self._closed = state, False
        self.kinds = self._working, self._previewing = object(), object()  # of its jobs
        self.problem, self.bar = messages.label(role="problem"), JobBar(state.jobs, self.kinds)
        self.go_button = widgets.button(verb, self.go)
        self.go_button.setObjectName("primary")

    def fill(self, body: QLayout, *extra_buttons: QWidget) -> None:
        buttons = widgets.row(
            self.bar, None, *extra_buttons, widgets.button("Close", self.reject), self.go_button
        )
        self.setLayout(widgets.column(body, self.problem, buttons, margin=12, grow=body))
        self.fail("")
        keyboard.tab_in_reading_order(self)

    @property
    def ready(self) -> bool:
        """Whether the dialog has all that it needs for its main button to be enabled."""
        return True

    def go(self) -> None:
        raise NotImplementedError

    def changed(self, options: Chosen, form: Form, name: str, value: object) -> Chosen:
        """`options` with one value changed, and shown in the form.

        If the value will not do, the problem is shown and the options come back as they were.
        """
        try:
            options = options.changed(**{name: value})
            self.fail("")
        except InputError as error:
            self.fail(str(error))
        form.show_values(options)
        return options

    def fail(self, message: str) -> None:
        """Show a problem, or clear it with "", and enable the main button if work can start."""
        self.problem.setText(message)
        self.problem.setVisible(bool(message))
        self.go_button.setEnabled(self.ready and self._working not in self.state.jobs.running)

    def run(self, work: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        self._start(self._working, work, done, self.fail)
        self.fail("")

    def preview(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        self._start(self._previewing, work, done, failed or self.fail)

    def _start(
        self,
        kind: object,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object],
    ) -> None:
        def finished(result: object) -> None:
            self.fail("")
            done(result)

        if not self._closed:  # a field that loses the focus can still ask
            self.state.jobs.start(kind, work, finished, failed)

    def reject(self) -> None:
        """Cancel the work and close. If its files are already moving into place, the dialog stays
        open to say how that ended."""
        if self.state.jobs.cancel(self._working):
            super().reject()

    def done(self, result: int) -> None:
        self.state.jobs.drop(*self.kinds)
        self._closed = True
        super().done(result)
