"""One table of actions gives the menus, the shortcuts and the help sheet."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from replay.app import parameters, style
from replay.formats import study_folder
from replay.views.page import LAYERS

if TYPE_CHECKING:
    from replay.app.window import Window


@dataclass(frozen=True)
class Action:
    name: str
    text: str
    run: Callable[[], object]  # any text that it returns is shown
    keys: str = ""
    checked: Callable[[], bool] | None = None
    needs_study: bool = True
    listed: bool = True


Menu = list[Action | None]  # None is a separator


def table(window: "Window") -> dict[str, Menu]:
    """A name with a slash is a submenu."""
    return {
        "&File": _file(window),
        "&Edit": _edit(window),
        "&Play": _play(window),
        "&View": _view(window),
        "&View/Layers": [_layer(window, name, text) for name, text in LAYERS.items()],
        "&View/Appearance": [
            Action(
                name.lower(),
                name,
                partial(window.set_appearance, name),
                "",
                partial(window.has_appearance, name),
                False,
            )
            for name in style.APPEARANCES
        ],
        "&Correct": _correct(window),
        "&Help": [
            Action("keys", "Keys", window.show_keys, "F1; ?", needs_study=False),
            Action("about", "About Replay", window.show_about, needs_study=False),
        ],
    }


def _file(window: "Window") -> Menu:
    files, exports = window.files, window.exports
    return [
        Action("open", "Open a Study…", files.choose, "Ctrl+O", needs_study=False),
        Action(
            "example",
            "Open the Example",
            partial(files.open, study_folder.EXAMPLE),
            needs_study=False,
        ),
        Action("import", "Import…", files.choose_imports, "Ctrl+I", needs_study=False),
        Action("save_copy", "Save a Copy…", files.save_copy, "Ctrl+Shift+S"),
        None,
        Action("figure", "Export a Figure…", exports.figure, "Ctrl+E", needs_study=False),
        Action("video", "Export a Video…", partial(exports.figure, "mp4"), "Ctrl+Shift+E"),
        Action("tables", "Export the Tables…", files.save_tables),
        Action("save_fit", "Export the Fit…", exports.fit),
        None,
        Action("train", "Train LSA…", window.train, needs_study=False),
        Action("design", "Design Stimuli…", window.design, needs_study=False),
        None,
        Action("quit", "Quit", window.close, "Ctrl+Q", needs_study=False),
    ]


def _edit(window: "Window") -> Menu:
    return [
        Action("undo", "Undo", window.state.undo.undo, "Ctrl+Z"),
        Action("redo", "Redo", window.state.undo.redo, "Ctrl+Shift+Z; Ctrl+Y"),
        None,
        Action("copy", "Copy the Current Values", window.copy_values, "Ctrl+Shift+C"),
        Action("reset", "Reset to the Papers' Values", partial(parameters.reset, window.state)),
        Action("find", "Filter the Trials", window.find_trials, "Ctrl+F"),
        Action(
            "leave",
            "Leave the Field, or Clear the Selection",
            window.escape,
            "Escape",
            needs_study=False,
            listed=False,
        ),
    ]


def _play(window: "Window") -> Menu:
    player = window.player
    return [
        Action("play", "Play or Pause", lambda: player.play(not player.playing), "Space"),
        Action("back", "Back One Fixation", partial(window.step, -1), "Left", needs_study=False),
        Action(
            "forward", "Forward One Fixation", partial(window.step, 1), "Right", needs_study=False
        ),
        Action("start", "First Fixation", partial(window.step, -(10**9)), "Home"),
        Action("end", "Last Fixation", partial(window.step, 10**9), "End"),
        None,
        Action("previous_visit", "Previous Visit", partial(player.to_visit, -1), "Shift+Left"),
        Action("next_visit", "Next Visit", partial(player.to_visit, 1), "Shift+Right"),
        Action("reader_stop", "The Reader's Stop", partial(player.to_stop, "reader"), "R"),
        Action("gap_stop", "The Model's Stop", partial(player.to_stop, "gap"), "M"),
        Action("kantor_stop", "Kantor's Stop", partial(player.to_stop, "kantor"), "K"),
        None,
        Action("previous", "Previous Screen", partial(window.browser.step, -1), "PgUp"),
        Action("next", "Next Screen", partial(window.browser.step, 1), "PgDown"),
        None,
        Action("slower", "Slower", partial(player.faster, -1), "["),
        Action("faster", "Faster", partial(player.faster, 1), "]"),
        Action(
            "loop", "Loop", lambda: player.loop(not player.looping), "L", lambda: player.looping
        ),
    ]


def _view(window: "Window") -> Menu:
    state, view = window.state, window.replay

    def switch(name: str, text: str, keys: str, option: str, on: object, off: object) -> Action:
        def checked() -> bool:
            return bool(getattr(state.view, option) == on)

        return Action(
            name, text, lambda: state.set_view(**{option: off if checked() else on}), keys, checked
        )

    tabs = [
        Action(
            f"tab_{n}",
            window.tabs.tabText(n),
            partial(window.tabs.setCurrentIndex, n),
            f"Ctrl+{n + 1}",
            needs_study=False,
        )
        for n in range(window.tabs.count())
    ]
    return [
        *tabs,
        None,
        Action(
            "side",
            "Side Panel",
            lambda: window.side.setVisible(window.side.isHidden()),
            "Ctrl+B",
            lambda: not window.side.isHidden(),
            False,
        ),
        Action("parameters", "Parameters", partial(window.show_side, "Parameters"), "P"),
        switch(
            "similarities",
            "The Two Similarities",
            "G",
            "panels",
            ("page", "similarities", "kantor"),
            ("page", "gap", "kantor"),
        ),
        switch("level", "Searcher Among Paragraphs", "Shift+K", "level", "paragraphs", "words"),
        switch("screen", "The Whole Screen", "W", "crop", "screen", "text"),
        None,
        Action("zoom_in", "Zoom In", partial(view.page.zoom_by, 1.25), "+; ="),
        Action("zoom_out", "Zoom Out", partial(view.page.zoom_by, 0.8), "-"),
        Action("fit", "Zoom to Fit", view.reset_zoom, "F"),
        None,
    ]


def _layer(window: "Window", name: str, text: str) -> Action:
    state = window.state

    def toggle() -> None:
        state.set_view(
            layers=[layer for layer in LAYERS if (layer in state.view.layers) != (layer == name)]
        )

    return Action(
        f"layer_{name}",
        text,
        toggle,
        {"numbers": "N", "boxes": "B"}.get(name, ""),
        lambda: name in state.view.layers,
    )


def _correct(window: "Window") -> Menu:
    state, fix = window.state, window.corrector

    def correcting(run: Callable[[], object]) -> Callable[[], object]:
        """A stray key must not change the data while the user is only watching."""
        return lambda: (
            run() if state.selection is not None else "Press C first, to start correcting."
        )

    def doubtful() -> str:
        window.show_side("Correct")
        return fix.next_doubtful()

    lines = [
        Action(
            f"line_{n}",
            f"Send to Line {n}",
            correcting(partial(fix.send_to_line, n)),
            str(n),
            listed=n == 1,
        )
        for n in range(1, 10)
    ]
    return [
        Action(
            "correct",
            "Correct by Hand",
            lambda: window.show_side("Correct" if state.selection is None else "Trials"),
            "C",
            lambda: state.selection is not None,
        ),
        Action("doubtful", "Next Doubtful Fixation", doubtful, "D"),
        None,
        *lines,
        Action(
            "line_0", "Reset the Selected Fixations", correcting(partial(fix.send_to_line, 0)), "0"
        ),
        Action("exclude", "Exclude or Include Them", correcting(fix.exclude_fixations), "X; Del"),
        Action("shift_up", "Shift the Screen Up", correcting(partial(fix.shift, 0, -2)), "Alt+Up"),
        Action(
            "shift_down", "Shift the Screen Down", correcting(partial(fix.shift, 0, 2)), "Alt+Down"
        ),
        None,
        Action(
            "star",
            "Star the Trial",
            lambda: fix.change_note("Star the Trial", starred=not fix.note.starred),
            "S",
            lambda: bool(state.study and fix.note.starred),
        ),
    ]
