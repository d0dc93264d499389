"""Correcting by hand. Each operation is one undoable edit of the study's corrections."""

from typing import Any

import numpy as np
from msgspec import structs
from PySide6.QtCore import QPointF, QRectF, Qt

from replay.app.core.state import State
from replay.app.parts.chart_view import ChartView, Drag
from replay.reading.drift import DOUBTFUL
from replay.reading.lines import ANY_REACH, nearest_block
from replay.study.corrections import ScreenEdit, TrialNote

_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class Corrector:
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
        """The selection, or else the current fixation."""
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
        """Each goes to that line of its own paragraph. Returns any objection."""
        scanpath, chosen, edit = self.state.moment.scanpath, np.array(self.chosen), self.edit
        layout, screen = scanpath.layout, np.full(len(chosen), scanpath.screen)
        blocks = nearest_block(layout, screen, scanpath.x[chosen], scanpath.y[chosen], ANY_REACH)
        if (blocks < 0).any() or (np.diff(layout.blocks.lines)[blocks] < line).any():
            return f"That paragraph has no line {line}."
        for block in np.unique(blocks):
            edit = edit.with_fixations(
                (chosen[blocks == block] + 1).tolist(), line=(layout.blocks.name[block], line)
            )
        self._store(f"Send to Line {line}", edit)
        return ""

    def next_doubtful(self) -> str:
        state = self.state
        later = np.flatnonzero(
            state.moment.scanpath.confidence[state.moment.fixation + 1 :] < DOUBTFUL
        )
        if len(later):
            state.seek(state.moment.fixation + 1 + int(later[0]))
        elif whole := state.fresh:
            presentations = state.study.tables.presentations
            rows = np.flatnonzero(whole.trace.gaze.confidence < DOUBTFUL)
            if not len(rows):
                auto = state.study.settings.lines == "auto"
                return (
                    "No fixation is doubtful." if auto else "Only “auto” lines have a confidence."
                )
            row = rows[
                np.searchsorted(rows, presentations.offsets[state.presentation + 1]) % len(rows)
            ]
            presentation = presentations.of_fixation[row]
            state.show(presentation, int(row - presentations.offsets[presentation]))
        else:
            return "No more on this screen; the others are still being analysed."
        state.select(frozenset([state.moment.fixation]))
        return ""

    def choose(self, fixation: int | None, keys: Qt.KeyboardModifier) -> None:
        before = self.state.selection or frozenset()
        if fixation is None:
            self.state.select(frozenset())
        elif keys & Qt.KeyboardModifier.ShiftModifier:
            low, high = sorted((fixation, self.state.moment.fixation))
            self.state.select(before | set(range(low, high + 1)))
        else:
            self.state.select(before ^ {fixation} if keys & _ADDING else frozenset([fixation]))

    def grab(self, view: ChartView, start: QPointF, keys: Qt.KeyboardModifier) -> Drag | None:
        """While correcting, a drag moves a fixation, or with Shift selects all in a box."""
        state = self.state
        if state.selection is None or not state.is_open:
            return None
        presentation, fixation = state.presentation, view.picked(start)

        def box(point: QPointF, finished: bool) -> None:
            band = QRectF(start, point).normalized()
            scanpath = state.moment.scanpath
            x, y = view.frame.pixels(scanpath.x, scanpath.y)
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
