"""A heading that folds away what few people need."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLayout, QPushButton, QScrollArea, QWidget

from replay.app.parts import widgets

_LAID_OUT = 30  # ms, by when the layouts around it have made room


class Fold(QWidget):
    def __init__(self, heading: str, content: QWidget | QLayout) -> None:
        super().__init__()
        self.body = content if isinstance(content, QWidget) else widgets.holding(content)
        self.button = QPushButton(autoDefault=False)
        self.button.setObjectName("fold")
        self.button.setCheckable(True)
        self.button.setAccessibleName(heading)
        self.button.toggled.connect(self.unfold)
        self.button.clicked.connect(
            lambda: QTimer.singleShot(_LAID_OUT, self, self._bring_into_view)
        )
        self.setLayout(widgets.column(self.button, self.body, gap=3))
        self.unfold(False)

    def unfold(self, unfolded: bool = True) -> None:
        self.button.setChecked(unfolded)
        self.button.setText(f"{'▾' if unfolded else '▸'}  {self.button.accessibleName()}")
        self.body.setVisible(unfolded)

    def _bring_into_view(self) -> None:
        for area in self.window().findChildren(QScrollArea):
            if area.isAncestorOf(self):
                area.ensureWidgetVisible(self, 0, 0)
                area.ensureWidgetVisible(self.button, 0, 0)  # if it is too tall to show whole
