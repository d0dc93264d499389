"""Playback. It reads the clock, so a slow frame is skipped and the speed stays true."""

import math
import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from replay.app.core.state import State
from replay.study.ragged import Floats

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)


class Player(QObject):
    ticked = Signal()
    changed = Signal()  # playing, speed or looping

    def __init__(self, parent: QObject, state: State) -> None:
        super().__init__(parent)
        self.state, self.speed, self.looping = state, 1.0, False
        self.clock = 0.0  # ms
        # While several readers share the clock: the moments at which any of them moves.
        self.shared: Floats | None = None
        self._read = 0.0
        self._timer = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        state.moved.connect(self._follow)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def times(self) -> Floats | None:
        if self.shared is not None:
            return self.shared
        return self.state.moment.shown.times if self.state.moment else None

    def share(self, times: Floats | None) -> None:
        self.shared = times
        self.clock = 0.0 if times is None else float(times[-1])
        self._follow()

    def play(self, playing: bool) -> None:
        if playing and (times := self.times) is not None:
            if self.clock >= times[-2 if self.shared is None else -1]:
                self.go_to(0)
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
        if (times := self.times) is None:
            return
        self.clock = min(max(clock, 0), float(times[-1]))
        if self.shared is None and self.state.moment:
            self.state.seek(self.state.moment.shown.at_time(self.clock))
        self.ticked.emit()

    def step(self, steps: int) -> None:
        self.play(False)
        if (times := self.times) is not None:
            last = len(times) - 1 - (self.shared is None)
            now = min(int(times.searchsorted(self.clock, "right")) - 1, last)
            self.go_to(times[min(max(now + steps, 0), last)])

    def jump(self, fixation: int | None) -> None:
        if fixation is not None:
            self.play(False)
            self.state.seek(fixation)

    def to_visit(self, direction: int) -> None:
        if moment := self.state.moment:
            starts = [moment.shown.ends_of(visit)[0] for visit in moment.shown.visits][::direction]
            onward = (start for start in starts if (start - moment.fixation) * direction > 0)
            self.jump(next(onward, None))

    def to_stop(self, whose: str) -> str:
        """Returns what to tell the user, if the reader never got there."""
        moment = self.state.moment
        if not moment or moment.visit is None:
            return "There is no visit here."
        stop = getattr(moment.shown.decisions, f"{whose}_stop")[moment.visit]
        last = moment.shown.ends_of(moment.visit)[1]
        if math.isnan(stop):
            return "That model does not stop in this visit."
        fixation = last if whose == "reader" else moment.shown.fixation_at_rank(moment.visit, stop)
        self.jump(last if fixation is None else fixation)
        beyond = f"The reader left first; the model goes on to rank {stop:.0f}."
        return beyond if fixation is None else ""

    def _follow(self) -> None:
        moment = self.state.moment
        if moment and self.shared is None and moment.shown.at_time(self.clock) != moment.fixation:
            self.clock = float(moment.shown.times[moment.fixation])
        self.ticked.emit()

    def _tick(self) -> None:
        now, times = time.perf_counter(), self.times
        clock, self._read = self.clock + (now - self._read) * 1000 * self.speed, now
        if times is None or (clock >= times[-1] and not self.looping):
            self.play(False)
        self.go_to(clock % max(times[-1], 1) if self.looping and times is not None else clock)
