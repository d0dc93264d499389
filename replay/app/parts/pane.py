"""A part of a view that can be closed."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from replay.app.parts import widgets


class Pane(QFrame):
    """A frame around some content, with a button that closes it and any other tools."""

    def __init__(
        self,
        name: str,
        content: QWidget,
        close: Callable[[], object],
        *tools: widgets.Part,
        overlaid: bool = False,
    ) -> None:
        """The tools stand in a row above the content or, `overlaid`, in its top right corner."""
        super().__init__()
        self.setObjectName("pane")
        self.setAccessibleName(name)
        self.closer = widgets.flat_button("×", close, "Close this pane. View brings it back")
        self.closer.setAccessibleName(f"Close the pane: {name}")
        self.closer.setObjectName("close")
        bar = widgets.holding(row := widgets.row(*tools, self.closer, gap=4))
        row.setContentsMargins(12, 3, 4, 0)
        self.grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        if overlaid:
            grid.addWidget(content, 0, 0)
            grid.addWidget(bar, 0, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        else:
            grid.addWidget(bar, 0, 0)
            grid.addWidget(content, 1, 0)
            grid.setRowStretch(1, 1)
