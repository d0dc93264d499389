"""Correcting by hand. Each operation is one undoable edit of the study's corrections."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import structs
from PySide6.QtCore import QPointF, QRectF, Qt

from replay.analysis.moment import Scanpath
from replay.app.core.state import State
from replay.app.parts.chart_view import ChartView, Drag
from replay.arrays import Bools, Ints
from replay.phrases import counted
from replay.plotting.charts import correcting_page
from replay.reading import checked_lines
from replay.reading.drift import DOUBTFUL
from replay.reading.drift.stretch import slipped_stretch
from replay.reading.lines import ANY_REACH, line_below, nearest_block
from replay.study.corrections import ScreenEdit, TrialNote

_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_WAY = {-1: "Up", 1: "Down"}
_ON_NO_LINE = "That fixation is on no line. Press a line's number to give it one."


class Corrector:
    """The corrections that keys, buttons and the mouse make to the screen being shown.

    Methods that return text return a message for the user, or "".
    """

    def __init__(self, state: State) -> None:
        self.state = state

    @property
    def edit(self) -> ScreenEdit:
        return self.state.study.corrections.edit_of(
            self.state.study.tables, self.state.presentation
        )

    @property
    def note(self) -> TrialNote:
        return self.state.study.corrections.note_of(*self.state.moment.scanpath.key[:2])

    @property
    def chosen(self) -> list[int]:
        """The indexes of the selected fixations, or else of the current one."""
        return sorted(self.state.selection or [self.state.moment.fixation])

    def _store(self, text: str, edit: ScreenEdit, merge: bool = False) -> None:
        self.state.correct(text, self.state.study.corrections.with_edit(edit), merge)

    def change_screen(self, text: str, **changes: Any) -> None:
        self._store(text, structs.replace(self.edit, **changes), merge="shift" in changes)

    def shift(self, across: float, down: float) -> None:
        x, y = self.edit.shift
        self.change_screen("Shift the Screen", shift=(x + across, y + down))

    def clear(self) -> None:
        self._store(
            "Clear the Screen's Corrections", ScreenEdit(*self.edit.key, self.edit.checksum)
        )

    def accept(self, go_on: Callable[[], object] = lambda: None) -> None:
        """Records that the screen's lines were seen to be right.

        `go_on` may show another screen first, which spares analysing this one again.
        """
        lines = checked_lines.record(_lines_on_screen(self.state.moment.scanpath))
        edit = structs.replace(self.edit, checked=lines)
        go_on()
        self._store("Accept the Screen", edit)

    def mark_checked(self, checked: bool) -> None:
        if checked:
            self.accept()
        else:
            self.change_screen("Mark the Screen as Not Checked", checked="")

    def exclude_fixations(self) -> None:
        out = {edit.fixation for edit in self.edit.fixations if edit.excluded}
        numbers = [n + 1 for n in self.chosen]
        back = out.issuperset(numbers)
        self._store(
            f"{'Include' if back else 'Exclude'} Fixations",
            self.edit.with_fixations(numbers, excluded=not back),
        )

    def exclude_participant(self, excluded: bool) -> None:
        corrections = self.state.study.corrections.with_participant(self.edit.participant, excluded)
        self.state.correct(f"{'Exclude' if excluded else 'Include'} the Participant", corrections)

    def change_note(self, text: str, **changes: Any) -> None:
        corrections = self.state.study.corrections.with_note(structs.replace(self.note, **changes))
        self.state.correct(text, corrections, merge="note" in changes)

    def reset_fixations(self) -> None:
        numbers = [n + 1 for n in self.chosen]
        self._store("Reset Fixations", self.edit.with_fixations(numbers, line=None, position=None))

    def send_to_line(self, line: int) -> str:
        """Send each chosen fixation to the line of this number, from 1, in its own paragraph."""
        scanpath, chosen = self.state.moment.scanpath, np.array(self.chosen)
        first_lines, blocks = scanpath.layout.blocks.lines, self._blocks(chosen)
        if (blocks < 0).any() or (np.diff(first_lines)[blocks] < line).any():
            return f"That paragraph has no line {line}."
        return self._send(f"Send to Line {line}", self.edit, chosen, first_lines[blocks] + line - 1)

    def send_by_a_line(self, step: int) -> str:
        """Send each chosen fixation one line down (1) or up (-1), even to a line with no key."""
        scanpath, chosen = self.state.moment.scanpath, np.array(self.chosen)
        if (scanpath.line[chosen] < 0).any():
            return _ON_NO_LINE
        lines = line_below(scanpath.layout, scanpath.screen, scanpath.line[chosen], step)
        if (lines < 0).any():
            return f"There is no line {'below' if step > 0 else 'above'}."
        return self._send(f"Send a Line {_WAY[step]}", self.edit, chosen, lines)

    def move_screen(self, step: int) -> str:
        """Send the fixations whose lines are clear one line down (1) or up (-1). The rest follow.

        Their lines are stored, and not the step, so the result does not rest on the model's guess.
        """
        scanpath = self.state.moment.scanpath
        on_text = np.flatnonzero(scanpath.line >= 0)
        if not len(on_text):
            return "No fixation on this screen is on the text."
        lines = line_below(scanpath.layout, scanpath.screen, scanpath.line[on_text], step)
        possible, clear = lines >= 0, self._clear(on_text)
        if not possible.any():
            return f"There is no line {'below' if step > 0 else 'above'}."
        moved = possible & clear if (possible & clear).any() else possible
        edit = self.edit.with_fixations((on_text + 1).tolist(), line=None)
        self._send(f"Move the Screen a Line {_WAY[step]}", edit, on_text[moved], lines[moved])
        return ""

    def move_stretch(self, step: int) -> str:
        """Send the stretch that slipped with the current fixation one line down (1) or up (-1).

        The clear fixations around it are sent to the lines that they have, so that they stay.
        """
        scanpath, fixation = self.state.moment.scanpath, self.chosen[0]
        if scanpath.line[fixation] < 0:
            return _ON_NO_LINE
        on_text = np.flatnonzero(scanpath.line >= 0)
        line = scanpath.line[on_text]
        x, y = (values[on_text] for values in correcting_page.positions(scanpath))
        here = int(np.searchsorted(on_text, fixation))
        moved = line_below(scanpath.layout, scanpath.screen, line, step)
        if moved[here] < 0:
            return f"There is no line {'below' if step > 0 else 'above'}."
        inside = slipped_stretch(scanpath.layout, x, y, line, moved, here)
        sent = (inside & (moved >= 0)) | (~inside & self._clear(on_text))
        text, lines = f"Move a Stretch a Line {_WAY[step]}", np.where(inside, moved, line)
        self._send(text, self.edit, on_text[sent], lines[sent])
        first, last = on_text[inside][[0, -1]] + 1
        return f"Fixations {first} to {last} went a line {_WAY[step].lower()}."

    def _clear(self, fixations: Ints) -> Bools:
        """Whether each fixation's line is beyond doubt, apart from doubt about the whole screen."""
        scanpath = self.state.moment.scanpath
        screen_confidence = scanpath.trace.gaze.screen_confidence[scanpath.presentation]
        return np.asarray(~(scanpath.confidence[fixations] < DOUBTFUL * screen_confidence))

    def _blocks(self, fixations: Ints) -> Ints:
        scanpath = self.state.moment.scanpath
        screen = np.full(len(fixations), scanpath.screen)
        x, y = scanpath.x[fixations], scanpath.y[fixations]
        return nearest_block(scanpath.layout, screen, x, y, ANY_REACH)

    def _send(self, text: str, edit: ScreenEdit, fixations: Ints, lines: Ints) -> str:
        """Send fixations to these lines of the layout, as one undo step named `text`.

        Returns a message that says how many other fixations changed line too, or "".
        """
        before = self.state.moment.scanpath
        blocks = before.layout.blocks
        for line in np.unique(lines):
            block = before.layout.lines.block[line]
            target = blocks.name[block], int(line - blocks.lines[block]) + 1
            edit = edit.with_fixations((fixations[lines == line] + 1).tolist(), line=target)
        self._store(text, edit)
        changed = _lines_on_screen(self.state.moment.scanpath) != _lines_on_screen(before)
        others = int(np.delete(changed, fixations).sum())
        return f"{counted(others, 'other fixation')} changed line too." if others else ""

    def choose(self, fixation: int | None, keys: Qt.KeyboardModifier) -> None:
        """Change the selection for a click on a fixation, or on none, with these keys held."""
        before = self.state.selection or frozenset()
        if fixation is None:
            self.state.select(frozenset())
        elif keys & Qt.KeyboardModifier.ShiftModifier:
            low, high = sorted((fixation, self.state.moment.fixation))
            self.state.select(before | set(range(low, high + 1)))
        else:
            self.state.select(before ^ {fixation} if keys & _ADDING else frozenset([fixation]))

    def grab(self, view: ChartView, start: QPointF, keys: Qt.KeyboardModifier) -> Drag | None:
        """The handler for a drag that begins at `start`, or None to let the view pan.

        While correcting, a drag moves a fixation, or with Shift or Ctrl selects all in a box.
        """
        state = self.state
        if state.selection is None or not state.is_open:
            return None
        presentation, fixation = state.presentation, view.picked(start)

        def box(point: QPointF, finished: bool) -> None:
            band = QRectF(start, point).normalized()
            scanpath = state.moment.scanpath
            x, y = view.frame.pixels(*correcting_page.positions(scanpath))
            inside = (
                (x >= band.left()) & (x <= band.right()) & (y >= band.top()) & (y <= band.bottom())
            )
            view.band = None if finished else band
            state.select(frozenset(np.flatnonzero(inside).tolist()))

        frame = view.frame

        def move(point: QPointF, finished: bool) -> None:
            if state.presentation == presentation:
                x, y = (round(value, 1) for value in frame.values(point))
                moved = self.edit.with_fixations([fixation + 1], position=(x, y), line=None)
                self._store(f"Move Fixation {fixation + 1}", moved, merge=True)

        if keys & _ADDING:
            return box
        if fixation is None:
            return None
        state.seek(fixation)
        state.select(frozenset([fixation]))
        return move


def _lines_on_screen(scanpath: Scanpath) -> Ints:
    """Each fixation's line, numbered from 1 on its screen.

    The layout's own indexes would not do, as a trial analysed alone has a layout of its own.
    """
    return checked_lines.numbered_on_screen(scanpath.layout, scanpath.screen, scanpath.line)
