"""How the list of trials looks: marks in the margin, cells on one line, and the goal under them."""

import math

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from replay.app.sidebar.trial_rows import GROUP_HEADING, Index, Role, TrialRows

_PADDING = 4  # pixels
_WIDEST_CELL = 22  # characters
_SAMPLED = 200  # rows that widths are measured on
_MOST_GOAL_LINES = 3
_LEFT = Qt.AlignmentFlag.AlignLeft


class _FirstLine(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.displayAlignment = _LEFT | Qt.AlignmentFlag.AlignTop


class TrialTable(QTableView):
    def __init__(self, rows: TrialRows) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.rows, self.shows_goals = rows, True
        self._goal_width = 0  # pixels, of nearly the longest
        self.setAccessibleName("Trials")
        self.setModel(rows)
        self.setItemDelegate(_FirstLine(self))
        self.setStyleSheet("QTableView::item { padding-top: 3px; }")
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names differ most at their ends
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setMinimumSectionSize(20)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setDefaultAlignment(_LEFT)
        self.horizontalScrollBar().valueChanged.connect(lambda _: self.viewport().update())

    def fit_to(self, screens: int) -> None:
        """Sizes the columns and rows for a sample of the study's screens."""
        rows, width = self.rows, self.fontMetrics().horizontalAdvance
        sample = np.linspace(0, screens - 1, min(screens, _SAMPLED)).astype(int).tolist()
        for n, name in enumerate(rows.columns):
            heading = rows.headerData(n, Qt.Orientation.Horizontal, Role.DisplayRole).rstrip("↑↓")
            texts = {f"{heading}↑", *(rows.text(name, one) for one in sample)}
            self.setColumnWidth(
                n, max(width(text[:_WIDEST_CELL]) for text in texts) + 2 * _PADDING + 1
            )
        self._goal_width = max(width(rows.text("goal", one)) for one in sample)
        self._fit_rows()

    def _fit_rows(self) -> None:
        room = max(self.viewport().width() - self._marks_width, 50)
        # Wrapping leaves the ends of lines empty.
        lines = math.ceil(1.08 * self._goal_width / room) if self.shows_goals else 0
        high = (1 + min(lines, _MOST_GOAL_LINES)) * self.fontMetrics().lineSpacing()
        self.verticalHeader().setDefaultSectionSize(high + 2 * _PADDING)

    @property
    def _marks_width(self) -> int:
        return self.fontMetrics().horizontalAdvance("★✎?") + _PADDING

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if (first := self.rowAt(0)) < 0:
            return
        last = self.rowAt(self.viewport().height())
        with QPainter(self.viewport()) as painter:
            for row in range(first, (last if last >= 0 else self.rows.rowCount() - 1) + 1):
                top, wide = self.rowViewportPosition(row), self.viewport().width()
                self._paint_row(painter, row, QRect(0, top, wide, self.rowHeight(row)))

    def _paint_row(self, painter: QPainter, row: int, rect: QRect) -> None:
        rows, theme = self.rows, self.rows.state.theme
        inside, font = rect.adjusted(_PADDING - 1, _PADDING - 1, -_PADDING, -2), QFont(self.font())
        presentation = int(rows.presentations[row])
        font.setBold(heading := presentation == GROUP_HEADING)
        painter.setFont(font)
        painter.setPen(QColor(theme.grid))
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        painter.setPen(QColor(theme.ink))
        wrapped = Qt.TextFlag.TextWordWrap
        if heading:
            painter.fillRect(rect, QColor(theme.grid))
            flags = _LEFT | Qt.AlignmentFlag.AlignVCenter | wrapped
            painter.drawText(inside, flags, rows.group_headings[row])
            return
        marks = rows.marks(presentation)
        painter.setPen(QColor(theme.model))
        flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
        painter.drawText(inside, flags, marks)
        if self.shows_goals:
            painter.setPen(QColor(theme.muted))
            under = inside.adjusted(0, self.fontMetrics().lineSpacing(), -self._marks_width, 0)
            painter.drawText(under, _LEFT | wrapped, rows.text("goal", presentation))
