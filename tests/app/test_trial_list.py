"""Finding, filtering, sorting and grouping by the user's own variables."""

import shlex

import pandas as pd
import pytest
from driving import dialog, opened, pick, pick_in_menu, press, saves_in, settle, type_in
from making import fixations, paragraph, write

from replay.analysis import overview
from replay.analysis.overview import Listing
from replay.app.dialogs.export_dialog import ExportDialog
from replay.app.parts import messages
from replay.errors import InputError

# The last has the name of one of the list's own columns.
VARIABLES = {"level": ["Ele", "Adv", "Ele", "Adv"], "age": [30, 9, 100, 9.5], "condition": "xyyx"}


@pytest.fixture
def study(tmp_path):
    trials = (
        fixations((110, 100), (170, 100), trial=f"t{n}").assign(
            duration=100 * (n + 1), **{name: values[n] for name, values in VARIABLES.items()}
        )
        for n in range(4)
    )
    return write(tmp_path / "s", paragraph("snow and ice", goal="snow"), pd.concat(trials))


@pytest.fixture
def trials(qtbot, window, study):
    opened(qtbot, window, study)
    return window.workspace.trial_list


def test_find_looks_in_the_variables(trials):
    type_in(trials.search, "adv")
    assert trials.listed.tolist() == [1, 3]


def test_find_looks_in_the_paragraphs_names(qtbot, window, data):
    window.files.saver.save = lambda: None
    state, trials = opened(qtbot, window, data / "studies" / "onestop"), window.workspace.trial_list
    type_in(trials.search, "Adv")
    advanced = state.study.words.query("paragraph.str.endswith('Adv')")["screen"]
    screens = state.study.tables.presentations.table["screen"]
    assert set(screens[trials.listed]) == set(advanced) != set(screens)


def test_filters_add_up_and_are_cleared_together(trials):
    pick_in_menu(trials.menus["Filter"], "level", "Ele")
    assert trials.listed.tolist() == [0, 2]
    pick_in_menu(trials.menus["Filter"], "condition", "y")
    assert trials.listed.tolist() == [2]
    assert trials.count.text() == "1 of 4 screens · level: Ele · condition: y"
    trials.clear.click()
    assert len(trials.listed) == 4


def test_numbers_sort_as_numbers(trials):
    pick_in_menu(trials.menus["Sort"], "age")
    assert trials.listed.tolist() == [1, 3, 0, 2]


def test_groups_have_headings_which_the_keys_pass_over(window, trials):
    pick_in_menu(trials.menus["Group"], "condition")
    assert trials.model.group_headings == {
        0: "condition: x · 2 screens",
        3: "condition: y · 2 screens",
    }
    trials.view.setFocus()
    press(window, "Down", "Down")
    assert window.state.presentation == 1
    press(window, "PgUp")
    assert window.state.presentation == 3


def test_the_columns_and_the_filter_are_remembered(qtbot, window, trials, study, folder):
    pick_in_menu(trials.menus["Columns"], "level")
    pick_in_menu(trials.menus["Columns"], "Trial")
    pick_in_menu(trials.menus["Filter"], "level", "Adv")
    opened(qtbot, window, folder)
    assert "level" not in trials.model.columns
    opened(qtbot, window, study)
    assert trials.model.columns == ["participant", "stop", "gap_stop", "kantor_stop", "level"]
    assert trials.listed.tolist() == [1, 3]


def test_a_filter_that_the_study_has_lost_is_cleared_with_a_word(window, trials):
    trials.show_listing(Listing(where=("gone=1",)))
    assert len(trials.listed) == 4
    assert "no variable “gone”" in window.status.currentMessage()


def test_an_unknown_order_is_refused(analysed):
    with pytest.raises(InputError, match="cannot be ordered by “colour”"):
        overview.listed(overview.overview(analysed.study, analysed), Listing(sort="colour"))


def test_rows_are_marked(qtbot, window, trials):
    press(window, "S", "PgDown", "C", "Alt+Down")
    window.workspace.corrections.screen_out.click()
    settle(qtbot, window)
    assert [trials.model.marks(n).replace("?", "") for n in range(3)] == ["★", "✎⊘", ""]
    pick(trials.only, "excluded")
    assert trials.listed.tolist() == [1]


def test_the_list_offers_just_the_filters_that_there_are(trials):
    offered = set()
    for n in range(trials.only.count()):
        trials.only.setCurrentIndex(n)
        offered.add(trials.only.value)
    assert offered == set(Listing.fields()["only"].choices)


def test_the_filter_reaches_a_batch_and_the_tables(
    qtbot, window, trials, run, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    pick_in_menu(trials.menus["Filter"], "level", "Adv")
    press(window, "Ctrl+E")
    export = dialog(qtbot, window, ExportDialog)
    pick(export.scope, "All listed screens, as files")
    assert run(*shlex.split(export.command.text().replace("\\", "/"))[1:])[0] == 0
    with qtbot.waitSignal(export.accepted, timeout=60_000):
        export.save(tmp_path / "window")
    made = [sorted(p.name for p in (tmp_path / to).glob("*.pdf")) for to in ("figures", "window")]
    assert made[0] == made[1]
    assert len(made[0]) == 2
    saves_in(monkeypatch, tmp_path / "tables")
    monkeypatch.setattr(messages, "ask", lambda *_: "Only Those")
    window.menus.actions["tables"].trigger()
    settle(qtbot, window)
    assert set(pd.read_csv(tmp_path / "tables" / "words.csv")["trial"]) == {"t1", "t3"}


def test_heat_maps_compare_two_chosen_conditions(qtbot, window, trials):
    view = window.workspace.readers
    press(window, "Ctrl+2")
    pick(view.mode, "heat-compare")
    pick(view.conditions.variable, "level")
    settle(qtbot, window)
    assert [one.chart.values[0] for one in (view.page, view.second)] == [300, 200]
    view.difference.click()
    assert view.page.chart.values[0] == 100
    press(window, "Ctrl+E")
    assert "level=Adv,Ele" in dialog(qtbot, window, ExportDialog).command.text()
