"""Using the window as a person does."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu

from replay.app.parts import choosing

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def settle(qtbot, window):
    state = window.state
    qtbot.waitUntil(
        lambda: not state.jobs.running and (not state.is_open or state.fresh is not None),
        timeout=60_000,
    )
    QApplication.processEvents()


def opened(qtbot, window, folder):
    with qtbot.waitSignal(window.state.opened, timeout=60_000):
        window.files.open(folder)
    settle(qtbot, window)
    return window.state


def press(window, *keys):
    for key in keys:
        QTest.keySequence(QApplication.focusWidget() or window, QKeySequence(key))


def type_in(box, text):
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)


def point(view, x, y):
    across, down = view.frame.pixels(x, y)
    return QPointF(across[0], down[0]).toPoint()


def click(view, x, y, keys=PLAIN):
    QTest.mouseClick(view.viewport(), LEFT, keys, point(view, x, y))


def drag(view, start, end, keys=PLAIN):
    start, end = point(view, *start), point(view, *end)
    QTest.mousePress(view.viewport(), LEFT, keys, start)
    for stop in (start + QPoint(9, 9), (start + end) / 2, end):
        QTest.mouseMove(view.viewport(), stop)
    QTest.mouseRelease(view.viewport(), LEFT, keys, end)


def dialog(qtbot, window, kind):
    qtbot.waitUntil(
        lambda: any(one.isVisible() for one in window.findChildren(kind)), timeout=60_000
    )
    settle(qtbot, window)
    return next(one for one in window.findChildren(kind) if one.isVisible())


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, PLAIN))


def saves_as(monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(path), ""))


def saves_in(monkeypatch, folder):
    def answer(asking):
        asking.name.setText(str(folder))
        return True

    monkeypatch.setattr(choosing._FolderDialog, "exec", answer)


def sort_by(trial_list, column):
    header = trial_list.view.horizontalHeader()
    across = header.sectionViewportPosition(trial_list.model.columns.index(column)) + 12
    QTest.mouseClick(header.viewport(), LEFT, PLAIN, QPoint(across, 8))


def choose_row(trial_list, row):
    """Counted from the top of what shows."""
    down = round((row + 0.5) * trial_list.view.rowHeight(0))
    QTest.mouseClick(trial_list.view.viewport(), LEFT, PLAIN, QPoint(20, down))


def pick(choice, value):
    """From a list, by its value rather than its words."""
    choice.show_value(value)
    assert choice.value == value
    choice.activated.emit(choice.currentIndex())
    choice.textActivated.emit(choice.currentText())


def pick_in_menu(button, *path):
    """The items' texts, from the button's menu down."""
    menu = button.menu()
    for text in path:
        menu.aboutToShow.emit()
        action = next(one for one in menu.actions() if one.text() == text)
        menu = next((one for one in menu.findChildren(QMenu) if one.menuAction() is action), None)
    action.trigger()
