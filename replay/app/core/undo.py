"""An edit is a swap of one frozen study for another."""

import time
from collections.abc import Callable

from PySide6.QtGui import QUndoCommand

from replay.study.study import Study

_ONE_GESTURE = 0.8  # seconds within which like edits are one undo step


class Edit(QUndoCommand):
    """One undo step: the study before an edit and after it, either of which `adopt` is given."""

    def __init__(
        self, adopt: Callable[[Study], None], text: str, before: Study, after: Study, merge: bool
    ) -> None:
        super().__init__(text)
        self.adopt, self.before, self.after = adopt, before, after
        self.merge, self.time = merge, time.monotonic()

    def redo(self) -> None:
        self.adopt(self.after)

    def undo(self) -> None:
        self.adopt(self.before)

    def id(self) -> int:
        return 1 if self.merge else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, Edit)
        if other.text() != self.text() or other.time - self.time > _ONE_GESTURE:
            return False
        self.after, self.time = other.after, other.time
        return True
