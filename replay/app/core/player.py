"""Playback. It reads the clock, so a slow frame is skipped and the speed stays true."""

import math
import time

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from replay.app.core.state import State
from replay.arrays import Floats

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)


class Player(QObject):
    """The replay's clock, in ms, which moves the state from fixation to fixation as it runs."""

    ticked = Signal()
    changed = Signal()  # playing, speed or looping
    range_changed = Signal()

    def __init__(self, parent: QObject, state: State) -> None:
        super().__init__(parent)
        self.state, self.speed, self.looping = state, 1.0, False
        self.clock = 0.0  # ms
        # While several readers share the clock: the moments at which any of them moves.
        self.shared: Floats | None = None
        self.range: tuple[int, int] | None = None  # the first and last fixation to play, from 0
        self._screen: object = None  # that the range belongs to
        self._read = 0.0
        self._timer = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        state.moved.connect(self._follow)
        state.scanpath_changed.connect(self._scanpath_changed)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def times(self) -> Floats:
        """The times in ms at which anything moves, and then the time of the end."""
        if self.shared is not None:
            return self.shared
        return self.state.moment.scanpath.times if self.state.is_open else np.zeros(2)

    @property
    def played(self) -> tuple[float, float]:
        """The ms between which playback runs."""
        times = self.times
        if self.range and self.shared is None:
            return float(times[self.range[0]]), float(times[self.range[1] + 1])
        return 0.0, float(times[-1])

    def choose(self, ends: tuple[int, int] | None) -> None:
        """Set the range of fixations to play, from its two ends in either order. None clears it."""
        self.range = ends and (min(ends), max(ends))
        self.range_changed.emit()

    def mark(self, start: bool) -> None:
        """Starts or ends the range at the current fixation."""
        now, end = self.state.moment.fixation, len(self.state.moment.scanpath) - 1
        first, last = self.range or (0, end)
        if start:
            self.choose((now, last if last >= now else end))
        else:
            self.choose((first if first <= now else 0, now))

    def loop_range(self) -> None:
        self.looping = True
        self.play(True)

    def _scanpath_changed(self) -> None:
        if (screen := (self.state.study.tables, self.state.presentation)) != self._screen:
            self._screen = screen
            self.choose(None)

    def share(self, times: Floats | None) -> None:
        """Run the clock over several readers' `times` in ms or, with None, over the screen's."""
        self.shared = times
        self.clock = 0.0 if times is None else float(times[-1])
        self._follow()

    def play(self, playing: bool) -> None:
        if playing and self.state.is_open:
            start, end = self.played
            if self.shared is None:  # the last fixation is as good as the end
                end = self.times[self.range[1] if self.range else -2]
            if not start <= self.clock < end:
                self.go_to(start)
            self._read = time.perf_counter()
            self._timer.start()
        else:
            self._timer.stop()
        self.changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def faster(self, steps: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)])

    def toggle_loop(self) -> None:
        self.looping = not self.looping
        self.changed.emit()

    def go_to(self, clock: float) -> None:
        self.clock = min(max(clock, 0), float(self.times[-1]))
        if self.shared is None and self.state.is_open:
            self.state.seek(self.state.moment.scanpath.at_time(self.clock))
        self.ticked.emit()

    def step(self, steps: int) -> None:
        self.play(False)
        times = self.times
        last = len(times) - (2 if self.shared is None else 1)  # a screen's end is no fixation
        now = min(int(times.searchsorted(self.clock, "right")) - 1, last)
        self.go_to(times[min(max(now + steps, 0), last)])

    def jump(self, fixation: int | None) -> None:
        if fixation is not None:
            self.play(False)
            self.state.seek(fixation)

    def to_visit(self, direction: int) -> None:
        """Jump to the start of the next visit (1) or of the one before (-1)."""
        moment = self.state.moment
        starts = [moment.scanpath.ends_of(visit)[0] for visit in moment.scanpath.visits]
        onward = (n for n in starts[::direction] if (n - moment.fixation) * direction > 0)
        self.jump(next(onward, None))

    def to_stop(self, name: str) -> str:
        """Jump to the stop of this name in the current visit.

        Returns a message for the user if the reader never got there, and otherwise "".
        """
        moment = self.state.moment
        if moment.visit is None:
            return "There is no visit here."
        stop = moment.scanpath.decisions.stops[name][moment.visit]
        last = moment.scanpath.ends_of(moment.visit)[1]
        if math.isnan(stop):
            return "That rule does not stop in this visit."
        fixation = moment.scanpath.stop_fixation(moment.visit, name)
        self.jump(last if fixation is None else fixation)
        beyond = f"The reader left first; the rule goes on to rank {stop:.0f}."
        return beyond if fixation is None else ""

    def _follow(self) -> None:
        if self.state.is_open and self.shared is None:
            moment = self.state.moment
            if moment.scanpath.at_time(self.clock) != moment.fixation:
                self.clock = float(moment.scanpath.times[moment.fixation])
        self.ticked.emit()

    def _tick(self) -> None:
        now, (start, end) = time.perf_counter(), self.played
        clock, self._read = self.clock + (now - self._read) * 1000 * self.speed, now
        if clock >= end and self.looping:
            clock = start + (clock - start) % max(end - start, 1)
        elif clock >= end:
            self.play(False)
            clock = end if end == self.times[-1] else end - 0.5  # not yet the next fixation
        self.go_to(clock)
