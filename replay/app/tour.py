"""A short guided tour of the example: a card that stands beside each part of the window in turn."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QFrame, QWidget

from replay.app.parts import messages, widgets
from replay.app.workspace import Workspace

_CARD_WIDTH, _CLEARANCE = 440, 12  # pixels
_VEIL = QColor(0, 0, 0, 90)


class TourStep(NamedTuple):
    part: QWidget
    heading: str
    text: str


def _steps(workspace: Workspace) -> list[TourStep]:
    view, panes = workspace.replay, workspace.replay.panes
    return [
        TourStep(
            view.page,
            "A reader, replayed",
            "This simulated reader is looking for text on mountain tourism. Each circle is a "
            "fixation, and words turn amber the closer they are to that goal. Flags mark "
            "where the reader and two rules stopped. After the tour, Space plays and the "
            "arrow keys step.",
        ),
        TourStep(
            panes["gap"],
            "When would a model stop reading?",
            "The Gap is how far this paragraph and the one before differ in their similarity to "
            "the goal. López-Orozco's model stops where it crosses the falling line (◆). The "
            "square is where the reader really left.",
        ),
        TourStep(
            panes["searcher"],
            "A second account of stopping",
            "Kantor's searcher counts related words as successes and the others as failures, and "
            "quits (▲) once another success seems too unlikely. The Fit tab tests which account "
            "your readers follow. The buttons at the top open more panes, such as a timeline.",
        ),
        TourStep(
            workspace.sidebar,
            "Now your own data",
            "Every screen of a study is listed here. Import your tracker's files, or drop them on "
            "the window: you see what Replay made of them before anything is saved. Hover over "
            "anything to have it explained; Help has the manual and this tour.",
        ),
    ]


class Tour(QWidget):
    """The tour's veil and card, which cover the window until it is finished or skipped."""

    ended = Signal()

    def __init__(self, workspace: Workspace, own_data: Callable[[], object]) -> None:
        super().__init__(workspace.window())
        self.steps, self.at = _steps(workspace), 0
        self.heading, self.text = messages.label(role="heading"), messages.label()
        self.count = messages.label(wrap=False, role="hint")
        self.skip = widgets.button("Skip", self.end)
        self.back = widgets.button("Back", lambda: self.go_to(self.at - 1))
        self.next = widgets.button("Next", lambda: self.go_to(self.at + 1))
        self.next.setObjectName("primary")
        self.own_data = widgets.button("Import Your Data…", self.end)
        self.own_data.clicked.connect(lambda: own_data())
        self.try_it = widgets.button("Try It Yourself…", self.end)
        self.try_it.clicked.connect(workspace.own_data.try_asked)
        self.buttons = self.skip, self.try_it, self.own_data, self.back, self.next
        self.card = widgets.named(QFrame(self), "Guided tour")
        self.card.setObjectName("card")
        foot = widgets.row(self.count, None, *self.buttons)
        self.card.setLayout(widgets.column(self.heading, self.text, foot, margin=14, gap=10))
        for watched in (self.window(), *self.buttons, *(step.part for step in self.steps)):
            watched.installEventFilter(self)
        self.show()
        self.go_to(0)

    def go_to(self, at: int) -> None:
        if at == len(self.steps):
            self.end()
            return
        self.at, last = max(at, 0), at == len(self.steps) - 1
        step = self.steps[self.at]
        self.heading.setText(step.heading)
        self.text.setText(step.text)
        self.count.setText(f"{self.at + 1} of {len(self.steps)}")
        self.next.setText("Done" if last else "Next")
        self.next.setAccessibleDescription(f"{step.heading}. {step.text}")
        self.next.setFocus()
        self.back.setEnabled(self.at > 0)
        self.skip.setVisible(not last)
        self.try_it.setVisible(self.at == 0)
        self.own_data.setVisible(last)
        self._place()

    def end(self) -> None:
        self.hide()
        self.ended.emit()
        self.deleteLater()

    @property
    def _lit(self) -> QRect:
        part = self.steps[self.at].part
        return QRect(part.mapTo(self.window(), QPoint()), part.size())

    def _place(self) -> None:
        """Put the card on the first side of the step's part that has room for it."""
        self.setGeometry(self.window().rect())
        self.card.resize(_CARD_WIDTH, self.card.heightForWidth(_CARD_WIDTH))
        lit, size = self._lit, self.card.size()
        across, down = (lit.center() - self.card.rect().center()).toTuple()
        places = (
            QPoint(across, lit.top() - _CLEARANCE - size.height()),
            QPoint(across, lit.bottom() + _CLEARANCE),
            QPoint(lit.left() - _CLEARANCE - size.width(), down),
            QPoint(lit.right() + _CLEARANCE, down),
        )
        fitting = (place for place in places if self.rect().contains(QRect(place, size)))
        self.card.move(next(fitting, self.rect().center() - self.card.rect().center()))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QPen(self.palette().accent(), 2))
            painter.drawRect(self._lit.adjusted(1, 1, 0, 0))
            painter.setClipRegion(QRegion(self.rect()).subtracted(QRegion(self._lit)))
            painter.fillRect(self.rect(), _VEIL)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and watched not in self.buttons:
            self._place()
        elif event.type() == QEvent.Type.ShortcutOverride and watched in self.buttons:
            event.accept()  # the window's keys wait until the tour is over
            return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.end()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            next((one for one in self.buttons if one.hasFocus()), self.next).click()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        usable = [one for one in self.buttons if one.isVisible() and one.isEnabled()]
        if not usable:  # the tour is closing
            return super().focusNextPrevChild(forwards)
        now = next((n for n, one in enumerate(usable) if one.hasFocus()), 0)
        usable[(now + (1 if forwards else -1)) % len(usable)].setFocus()
        return True
