"""Walks over every tab, menu and dialog: plain words, accessible names, and the keyboard."""

import html
import re

import pytest
from driving import dialog, drop, opened, pick, press, settle
from making import fixations, paragraph
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
    QToolButton,
    QWidget,
)

from replay.app.parts.chart_view import ChartView
from replay.app.parts.fold import Fold
from replay.app.parts.form import Editors
from replay.app.parts.inputs import NumberBox
from replay.app.views.fit_view import TABS
from replay.formats.studies.study_folder import EXAMPLE
from replay.plotting.export.wording import words_of
from replay.plotting.figure_options import LAYERS
from replay.plotting.panels import PANELS
from replay.study.settings import Settings

CONTROLS = (
    *(QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit),
    *(QPlainTextEdit, QTextEdit, QTabBar, ChartView),
)
DIALOGS = "figure", "video", "simulate", "plan", "train", "design", "report", "keys"
# A name with an underscore, or a paper's symbol that does not follow its words.
CODE = re.compile(r"\b[a-z]+_[a-z_]+\b|\b[Ss]im\b|(?<!\()C\|.")
BARE_NAMES = {*LAYERS, *PANELS, *Settings.fields(), "π", "auto", "direct", "pdf", "mp4"}
BARE_NAMES -= {"strong", "weak", "lines", "fixations"}  # which are ordinary words too
# Counts and ratios, which need no unit.
COUNTS = {"participants", "seed", "dimensions", "fixation", "from_fixation", "gaze_scale"}


def places(qtbot, window, tmp_path):
    """Each state of the window and each dialog in turn, with nothing folded away."""

    def unfolded(top):
        for fold in top.findChildren(Fold):
            fold.unfold()
        settle(qtbot, window)
        return top

    workspace = window.workspace
    opened(qtbot, window, EXAMPLE)
    workspace.replay.toggle("timeline")
    window.player.choose((2, 9))
    for side in range(workspace.side.count()):
        workspace.side.setCurrentIndex(side)
        yield unfolded(window)
    workspace.show_side("Trials")
    for view in range(1, workspace.tabs.count()):
        workspace.tabs.setCurrentIndex(view)
        yield unfolded(window)
    workspace.tabs.setCurrentWidget(workspace.readers)
    pick(workspace.readers.mode, "heat-compare")
    yield unfolded(window)
    workspace.tabs.setCurrentWidget(workspace.fit)
    for page in (page for pages in TABS.values() for page in pages if page != "Sensitivity"):
        workspace.fit.show_page(page)
        yield unfolded(window)
    workspace.tabs.setCurrentWidget(workspace.replay)
    paragraph("snow and ice", goal="snow").to_csv(tmp_path / "words.csv", index=False)
    fixations((110, 100)).to_csv(tmp_path / "eyes.csv", index=False)
    for name in (*DIALOGS, "import"):
        if name == "import":
            drop(window, tmp_path / "words.csv", tmp_path / "eyes.csv")
        else:
            window.menus.actions[name].trigger()
        yield unfolded(shown := dialog(qtbot, window, QDialog))
        shown.reject()
        QApplication.processEvents()


def showing(top, kinds=QWidget):
    return [one for one in top.findChildren(QWidget) if isinstance(one, kinds) and one.isVisible()]


def controls(top):
    """Without the parts that Qt builds a control from."""

    def inner(widget):
        parent = widget.parentWidget()
        return parent is not None and (isinstance(parent, CONTROLS) or inner(parent))

    found = showing(top, CONTROLS)
    return [one for one in found if not inner(one) and not one.objectName().startswith("qt_")]


def texts(widget):
    yield from (widget.toolTip(), widget.accessibleName())
    if isinstance(widget, QLabel | QAbstractButton):
        yield widget.text()
    if isinstance(widget, QToolButton) and widget.menu():
        widget.menu().aboutToShow.emit()
        yield from (action.text() for action in widget.menu().actions())
    if isinstance(widget, QComboBox):
        yield from map(widget.itemText, range(widget.count()))
    if isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    if isinstance(widget, ChartView) and widget.chart:
        yield from words_of(widget.chart, widget.theme).values()
    if isinstance(widget, QHeaderView):
        for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            model, way = widget.model(), widget.orientation()
            yield from (model.headerData(n, way, role) for n in range(widget.count()))
    elif isinstance(widget, QAbstractItemView) and (first := widget.model().index(0, 0)).isValid():
        cells = (first.sibling(row, column) for row in range(30) for column in range(12))
        yield from (cell.data() for cell in cells if cell.isValid())


def code_names(text):
    """A tooltip's last line may give an option's name in commands."""
    text = html.unescape(re.sub("<[^>]*>", "", str(text or ""))).partition("In commands:")[0]
    return text in BARE_NAMES or CODE.search(text)


def reached_by_tab(top):
    top.activateWindow()
    QApplication.processEvents()
    reached = []
    while (now := QApplication.focusWidget() or top) not in reached:
        reached.append(now)
        QTest.keyClick(now, Qt.Key.Key_Tab)
    return reached


@pytest.fixture
def faults(qtbot, window, tmp_path):
    found = {"code name": set(), "no unit": set(), "no name": set(), "no Tab": set()}
    for top in places(qtbot, window, tmp_path):
        where = top.windowTitle()
        said = [text for widget in showing(top) for text in texts(widget)]
        said += [action.text() for menu in top.findChildren(QMenu) for action in menu.actions()]
        found["code name"] |= {(where, text) for text in said if code_names(text)}
        for form in showing(top, Editors):
            numbers = (n for n, box in form.editors.items() if isinstance(box, NumberBox))
            bare = {name for name in numbers if not form.editors[name].findChild(QLabel)}
            found["no unit"] |= bare - COUNTS
        reached = reached_by_tab(top)
        for one in controls(top):
            name = one.accessibleName() or (isinstance(one, QAbstractButton) and one.text())
            if not re.search(r"\w", name or ""):
                found["no name"].add((where, type(one).__name__, type(one.parent()).__name__))
            if one.isEnabled() and one not in reached:
                found["no Tab"].add((where, name))
    return found


def test_everything_has_plain_words_a_name_and_a_place_in_the_tab_order(faults):
    assert not any(faults.values()), str(faults)


@pytest.mark.parametrize(
    "text", ["rank_only", "tints", "coming", "C|S", "sim 0.5", "a", "heat-all"]
)
def test_the_walk_knows_a_code_name(text):
    assert code_names(text)


def test_space_presses_a_button_that_was_reached_with_tab(qtbot, window, folder):
    opened(qtbot, window, folder)
    window.workspace.replay.searcher.closer.setFocus(Qt.FocusReason.TabFocusReason)
    press(window, "Space")
    assert not window.workspace.replay.searcher.isVisible()
    assert not window.player.playing
    press(window, "Space")
    assert window.player.playing


def test_arrows_turn_tabs_that_were_reached_with_tab_until_escape(qtbot, window, folder):
    state, side = opened(qtbot, window, folder), window.workspace.side
    side.tabBar().setFocus(Qt.FocusReason.TabFocusReason)
    press(window, "Right")
    assert (side.currentIndex(), state.moment.fixation) == (1, 0)
    press(window, "Escape", "Right")
    assert (side.currentIndex(), state.moment.fixation) == (1, 1)


def test_no_two_actions_share_a_key(window):
    keys = [key.toString() for one in window.menus.actions.values() for key in one.shortcuts()]
    assert len(keys) == len(set(keys))
