"""Getting about with Tab."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QFormLayout,
    QLayout,
    QListWidget,
    QScrollArea,
    QTabBar,
    QTabWidget,
    QWidget,
)

_OWN_KEYS: dict[type[QWidget], tuple[Qt.Key, ...]] = {
    QAbstractButton: (Qt.Key.Key_Space,),
    QComboBox: (Qt.Key.Key_Space,),
    QListWidget: (Qt.Key.Key_Space,),
    QTabBar: (Qt.Key.Key_Left, Qt.Key.Key_Right),
}
TABBING = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
# After these the focus comes back to where it was.
_INTERRUPTIONS = Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason


class TabbedControls(QObject):
    """Lets a control that was reached with Tab keep Space and the arrows.

    Everywhere else, those keys drive the replay.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        for kind in _OWN_KEYS:
            for control in window.findChildren(kind):
                control.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.reason() not in _INTERRUPTIONS:
            mark(watched, event.gotFocus() and event.reason() in TABBING)
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = next(keys for kind, keys in _OWN_KEYS.items() if isinstance(watched, kind))
            if watched.property("tabbed") and event.key() in keys:
                event.accept()
                return True
        return False


def mark(control: QObject, tabbed: bool) -> None:
    """Record whether a control was reached with Tab, which the style sheet then shows."""
    if isinstance(control, QWidget) and bool(control.property("tabbed")) != tabbed:
        control.setProperty("tabbed", tabbed)
        control.style().polish(control)  # the style sheet reads the property
        QWidget.update(control)  # a list has an `update` of its own, which takes a row


def tab_in_reading_order(dialog: QWidget) -> None:
    """Make Tab follow a dialog's layout. Qt's own order is that in which controls were made."""
    for first, second in pairwise(_controls(dialog)):
        QWidget.setTabOrder(first, second)


def _controls(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QScrollArea):
        yield from _controls(part.widget())
    elif isinstance(part, QTabWidget):
        yield part.tabBar()
        for n in range(part.count()):
            yield from _controls(part.widget(n))
    elif isinstance(part, QWidget) and part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    elif isinstance(part, QWidget):
        yield from _controls(part.layout())
    elif part:
        places = list(range(part.count()))
        if isinstance(part, QFormLayout):  # whose rows may have been inserted later
            places.sort(key=lambda n: part.getItemPosition(n)[0])  # type: ignore[index]
        for item in filter(None, map(part.itemAt, places)):
            yield from _controls(item.widget() or item.layout())
