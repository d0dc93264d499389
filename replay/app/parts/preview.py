"""A picture, scaled to fit."""

from PySide6.QtCore import QMargins, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QWidget,
)


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName("Preview")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().mid())
            if self.image.isNull():
                return
            ratio = self.devicePixelRatioF()
            keep = Qt.AspectRatioMode.KeepAspectRatio
            room = self.size().shrunkBy(QMargins(10, 10, 10, 10)) * ratio
            fitted = self.image.scaled(room, keep, Qt.TransformationMode.SmoothTransformation)
            fitted.setDevicePixelRatio(ratio)
            spare = (self.size().toSizeF() - fitted.deviceIndependentSize()) / 2
            painter.drawImage(round(spare.width()), round(spare.height()), fitted)
