"""A heading that folds away what few people need."""

from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from replay.app.parts import widgets


class Fold(QWidget):
    def __init__(self, heading: str, content: QWidget | QLayout) -> None:
        super().__init__()
        self.body = content if isinstance(content, QWidget) else widgets.holding(content)
        self.button = QPushButton(autoDefault=False)
        self.button.setObjectName("fold")
        self.button.setCheckable(True)
        self.button.setAccessibleName(heading)
        self.button.toggled.connect(self.unfold)
        self.setLayout(widgets.column(self.button, self.body, gap=3))
        self.unfold(False)

    def unfold(self, unfolded: bool = True) -> None:
        self.button.setChecked(unfolded)
        self.button.setText(f"{'▾' if unfolded else '▸'}  {self.button.accessibleName()}")
        self.body.setVisible(unfolded)
