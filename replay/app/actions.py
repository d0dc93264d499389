"""One table of actions gives the menus, the shortcuts and the help sheet."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication

from replay.app import status
from replay.app.core.state import State
from replay.app.dialogs.plan_dialog import PlanDialog
from replay.app.exports import Exports
from replay.app.files import Files
from replay.app.menus import Action, Menu
from replay.app.sidebar import settings_tab
from replay.app.workspace import VIEWS, Workspace
from replay.formats.studies.study_folder import EXAMPLE
from replay.plotting.figure_options import LAYERS, USUAL_PANELS, WITH_SIMILARITIES
from replay.stopping.decisions import READER_STOP
from replay.stopping.registry import STOPS

_ALL_THE_WAY = 10**9  # fixations


def table(workspace: Workspace, files: Files, exports: Exports) -> dict[str, Menu]:
    """The window's menus by title, each with its actions. A title with a slash is a submenu."""
    return {
        "&File": _file(workspace, files, exports),
        "&Edit": _edit(workspace),
        "&Play": _play(workspace),
        "&View": _view(workspace),
        "&View/Layers": [_layer(workspace.state, name) for name in LAYERS],
        "&Correct": _correct(workspace),
    }


def _file(workspace: Workspace, files: Files, exports: Exports) -> Menu:
    return [
        Action.anytime("open", "Open a Study…", files.choose, "Ctrl+O"),
        Action.anytime("example", "Open the Example", partial(files.open, EXAMPLE)),
        Action.anytime("try", "Try It Yourself…", files.try_it),
        Action.anytime("import", "Import…", files.choose_imports, "Ctrl+I"),
        Action.anytime("simulate", "Simulate…", files.simulate),
        Action.anytime(
            "plan", "Plan a Study…", lambda: PlanDialog(workspace, workspace.state).open()
        ),
        Action("save_copy", "Save a Copy…", files.save_copy, "Ctrl+Shift+S"),
        None,
        Action.anytime("figure", "Export a Figure…", exports.figure, "Ctrl+E"),
        Action("video", "Export a Video…", partial(exports.figure, "mp4"), "Ctrl+Shift+E"),
        Action("share", "Share the Replay as a Web Page…", partial(exports.figure, "html")),
        Action("tables", "Export the Tables…", exports.tables),
        Action("save_fit", "Export the Fit…", exports.fit),
        Action("report", "Write a Report…", exports.report),
        None,
        Action.anytime("make_space", "Make a Space…", files.make_space),
        Action.anytime("train", "Train LSA…", workspace.train),
        Action.anytime("design", "Design Stimuli…", workspace.design),
        None,
        Action.anytime("quit", "Quit", lambda: workspace.window().close(), "Ctrl+Q"),
    ]


def _edit(workspace: Workspace) -> Menu:
    state = workspace.state

    def copy() -> str:
        QApplication.clipboard().setText(status.values(state))
        return "The current values are on the clipboard."

    leave = "Leave the Field, Selection or Range"
    return [
        Action("undo", "Undo", state.undo.undo, "Ctrl+Z"),
        Action("redo", "Redo", state.undo.redo, "Ctrl+Shift+Z; Ctrl+Y"),
        None,
        Action("copy", "Copy the Current Values", copy, "Ctrl+Shift+C"),
        Action("reset", settings_tab.RESET, partial(settings_tab.reset, state)),
        Action("find", "Find Trials", workspace.find_trials, "Ctrl+F"),
        Action("leave", leave, workspace.escape, "Escape", needs_study=False, listed=False),
    ]


def _play(workspace: Workspace) -> Menu:
    player, step = workspace.player, workspace.step
    return [
        Action("play", "Play or Pause", lambda: player.play(not player.playing), "Space"),
        Action.anytime("back", "Back One Fixation", partial(step, -1), "Left"),
        Action.anytime("forward", "Forward One Fixation", partial(step, 1), "Right"),
        Action("start", "First Fixation", partial(step, -_ALL_THE_WAY), "Home"),
        Action("end", "Last Fixation", partial(step, _ALL_THE_WAY), "End"),
        None,
        Action("previous_visit", "Previous Visit", partial(player.to_visit, -1), "Shift+Left"),
        Action("next_visit", "Next Visit", partial(player.to_visit, 1), "Shift+Right"),
        Action(READER_STOP, "The Reader's Stop", partial(player.to_stop, READER_STOP), "R"),
        *(
            Action(n, stop.action, partial(player.to_stop, n), stop.key)
            for n, stop in STOPS.items()
        ),
        None,
        Action("previous", "Previous Screen", partial(workspace.trial_list.step, -1), "PgUp"),
        Action("next", "Next Screen", partial(workspace.trial_list.step, 1), "PgDown"),
        None,
        Action("slower", "Slower", partial(player.faster, -1), "["),
        Action("faster", "Faster", partial(player.faster, 1), "]"),
        Action("loop", "Loop", player.toggle_loop, "L", lambda: player.looping),
        Action("range_start", "Start the Range Here", partial(player.mark, start=True), "I"),
        Action("range_end", "End the Range Here", partial(player.mark, start=False), "O"),
    ]


def _view(workspace: Workspace) -> Menu:
    state, view, side = workspace.state, workspace.replay, workspace.sidebar

    def tab(n: int, name: str) -> Action:
        show = partial(workspace.tabs.setCurrentIndex, n)
        return Action.anytime(f"tab_{n}", name, show, f"Ctrl+{n + 1}")

    def switch(option: str, text: str, keys: str, on: object, off: object) -> Action:
        def checked() -> bool:
            return bool(getattr(state.view, option) == on)

        def toggle() -> None:
            state.set_view(**{option: off if checked() else on})

        return Action(option, text, toggle, keys, checked)

    def pane(name: str, text: str, keys: str) -> Action:
        toggle, shows = partial(view.toggle, name), partial(view.shows, name)
        return Action(
            f"pane_{name}", text, toggle, keys, shows, possible=lambda: not view.why_empty(name)
        )

    def following() -> bool:
        return view.arrangement.following

    return [
        *(tab(n, name) for n, name in enumerate(VIEWS)),
        None,
        Action.anytime(
            "side",
            "Side Panel",
            lambda: workspace.want_side(side.isHidden()),
            "Ctrl+B",
            lambda: not side.isHidden(),
        ),
        Action("settings", "Settings", partial(workspace.show_side, "Settings"), "P; Ctrl+,"),
        Action("space", "Semantic Space", partial(workspace.show_side, "Space")),
        None,
        Action("alone", "The Page Alone", workspace.toggle_alone, "A", lambda: view.alone),
        pane("gap", "The Gap Plot", "Alt+G"),
        pane("searcher", "Kantor's Searcher", "Alt+K"),
        pane("timeline", "The Timeline", "T"),
        pane("chance", "The Chance of Stopping", ""),
        None,
        switch("panels", "The Two Similarities", "G", WITH_SIMILARITIES, USUAL_PANELS),
        switch("level", "Searcher Among Paragraphs", "Shift+K", "paragraphs", "words"),
        switch("crop", "The Whole Screen", "W", "screen", "text"),
        switch("numbers", "Fixation Numbers", "N", True, False),
        switch("fade", "Fade Old Fixations", "", True, False),
        None,
        Action(
            "follow",
            "Zoom In on the Reader Where the Text Is Small",
            lambda: view.follow(not following()),
            "Z",
            following,
        ),
        Action("zoom_in", "Zoom In", partial(workspace.zoom_by, 1.25), "+; ="),
        Action("zoom_out", "Zoom Out", partial(workspace.zoom_by, 0.8), "-"),
        Action("fit", "Zoom to Fit", workspace.zoom_to_fit, "F"),
        None,
    ]


def _layer(state: State, name: str) -> Action:
    def toggle() -> None:
        wanted = set(state.view.layers) ^ {name}
        state.set_view(layers=[layer for layer in LAYERS if layer in wanted])

    keys = "B" if name == "boxes" else ""
    return Action(f"layer_{name}", LAYERS[name], toggle, keys, lambda: name in state.view.layers)


def _correct(workspace: Workspace) -> Menu:
    state, fix, checking = workspace.state, workspace.corrector, workspace.checking

    def correcting() -> bool:
        return state.selection is not None

    def edit(name: str, text: str, run: Callable[[], object], keys: str) -> Action:
        """A stray key must not change the data while the user is only watching."""
        refusal = "Press C first, to start correcting."
        listed = keys not in "23456789"
        return Action(name, text, lambda: run() if correcting() else refusal, keys, listed=listed)

    def toggle() -> None:
        workspace.show_side("Trials" if correcting() else "Correct")

    def starting(run: Callable[[], str]) -> str:
        workspace.show_side("Correct")
        return run()

    def star() -> None:
        fix.change_note("Star the Trial", starred=not fix.note.starred)

    def to_line(n: int) -> Action:
        return edit(f"line_{n}", f"Send to Line {n}", partial(fix.send_to_line, n), str(n))

    return [
        Action("correct", "Correct by Hand", toggle, "C", correcting),
        Action("queue", "Start the Queue", partial(starting, checking.start_queue), "Q"),
        Action("doubtful", "Next Doubt", partial(starting, checking.next_doubtful), "D"),
        edit("accept", "Accept the Screen, and Go to the Next", checking.accept, "V"),
        None,
        *map(to_line, range(1, 10)),
        edit("up", "Send a Line Up", partial(fix.send_by_a_line, -1), "Shift+Up"),
        edit("down", "Send a Line Down", partial(fix.send_by_a_line, 1), "Shift+Down"),
        edit("line_0", "Reset the Selected Fixations", fix.reset_fixations, "0"),
        edit("exclude", "Exclude or Include Them", fix.exclude_fixations, "X; Del"),
        None,
        edit("stretch_up", "Move Its Stretch Up", partial(fix.move_stretch, -1), "Ctrl+Shift+Up"),
        edit(
            "stretch_down", "Move Its Stretch Down", partial(fix.move_stretch, 1), "Ctrl+Shift+Down"
        ),
        edit("screen_up", "Move the Screen a Line Up", partial(fix.move_screen, -1), "Ctrl+Up"),
        edit(
            "screen_down", "Move the Screen a Line Down", partial(fix.move_screen, 1), "Ctrl+Down"
        ),
        edit("shift_up", "Shift the Screen Up", partial(fix.shift, 0, -2), "Alt+Up"),
        edit("shift_down", "Shift the Screen Down", partial(fix.shift, 0, 2), "Alt+Down"),
        None,
        Action("star", "Star the Trial", star, "S", lambda: state.is_open and fix.note.starred),
    ]
