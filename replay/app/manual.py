"""The manual, read from the installed package, so that it needs no network."""

import re
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from replay.app.parts import messages, widgets

_PACKAGE = Path(__file__).resolve().parents[1]
# The wheel carries the manual inside the package; a checkout has it at the top.
FOLDER = _PACKAGE / "manual" if (_PACKAGE / "manual").is_dir() else _PACKAGE.parent / "docs"
# Tutorials, tasks and reference, as the README lists them. Any other page follows, by name.
_ORDER = (
    *("tutorial", "own-data"),
    *("spaces", "simulating", "experiment", "importing", "samples", "word-boxes", "lines"),
    *("quality", "fitting", "figures", "sharing"),
    *("window", "models", "files", "results", "saving", "commands", "api", "glossary"),
    *("performance", "architecture"),
)
_PICTURE_WIDTH = 720  # pixels


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Replay's Manual")
        self.texts = {path.stem: path.read_text("utf-8") for path in sorted(FOLDER.glob("*.md"))}
        self.names = [name for name in dict.fromkeys([*_ORDER, *self.texts]) if name in self.texts]
        self.page = ""
        search = QLineEdit(placeholderText="Find in the manual", clearButtonEnabled=True)
        self.search = widgets.named(search, "Find in the manual", "Enter finds the next place")
        self.contents = widgets.named(QListWidget(), "The manual's pages")
        self.contents.addItems([self.texts[n].partition("\n")[0].lstrip("# ") for n in self.names])
        self.contents.setWordWrap(True)
        self.contents.setSpacing(2)
        self.text = widgets.named(QTextBrowser(openLinks=False), "The page of the manual")
        self.text.document().setDocumentMargin(18)
        side = widgets.holding(widgets.column(self.search, self.contents))
        side.setFixedWidth(230)
        self.setLayout(widgets.row(side, self.text, margin=10, grow=self.text))
        self.resize(1060, 680)
        self.contents.currentRowChanged.connect(self._row_chosen)
        self.text.anchorClicked.connect(self._follow)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find_next)

    def show_page(self, name: str, heading: str = "") -> None:
        """Show a page, named by its file's stem, at a `heading` written as in a Markdown link."""
        self.page = name
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(self.names.index(name))
        self.text.setMarkdown(self.texts[name])
        _typeset(self.text.document(), self.devicePixelRatioF())
        self.show()
        self.raise_()
        for block in _blocks(self.text.document()):
            if block.blockFormat().headingLevel() and _as_in_a_link(block.text()) == heading:
                top = self.text.document().documentLayout().blockBoundingRect(block).top()
                self.text.setTextCursor(QTextCursor(block))
                self.text.verticalScrollBar().setValue(round(top))
                break

    def _row_chosen(self, row: int) -> None:
        if row >= 0:
            self.show_page(self.names[row])
            self.text.find(self.search.text())

    def _follow(self, link: QUrl) -> None:
        name = Path(link.path()).stem or self.page
        if not link.isRelative():
            QDesktopServices.openUrl(link)
        elif name in self.texts:
            self.show_page(name, link.fragment())
        else:
            messages.inform(self, f"{Path(link.path()).name} comes with Replay's source code.")

    def _pages_with(self, words: str) -> list[str]:
        return [name for name in self.names if words.lower() in self.texts[name].lower()]

    def _narrow(self, words: str) -> None:
        found = self._pages_with(words)
        for row, name in enumerate(self.names):
            self.contents.setRowHidden(row, name not in found)
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _find_next(self) -> None:
        words = self.search.text()
        if words and not self.text.find(words) and (found := self._pages_with(words)):
            later = (n for n in found if self.names.index(n) > self.names.index(self.page))
            self._row_chosen(self.names.index(next(later, found[0])))


def _blocks(document: QTextDocument) -> list[QTextBlock]:
    return [document.findBlockByNumber(n) for n in range(document.blockCount())]


def _as_in_a_link(heading: str) -> str:
    return re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-"))


def _typeset(document: QTextDocument, pixel_ratio: float) -> None:
    """Add room around headings and in tables, and shrink pictures: Qt's Markdown does neither."""
    for block in _blocks(document):
        look = block.blockFormat()
        look.setNonBreakableLines(False)
        if look.headingLevel():
            look.setTopMargin(18)
            look.setBottomMargin(8)
        QTextCursor(block).setBlockFormat(look)
        for span in block.textFormats():
            if span.format.isImageFormat():
                _add_picture(document, span.format.toImageFormat().name(), pixel_ratio)
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            grid = table.format()
            grid.setCellPadding(5)
            grid.setBorderCollapse(True)
            grid.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            grid.setBorderBrush(Qt.GlobalColor.gray)
            table.setFormat(grid)
    document.markContentsDirty(0, document.characterCount())


def _add_picture(document: QTextDocument, name: str, pixel_ratio: float) -> None:
    if not (picture := QImage(str(FOLDER / name))).isNull():
        wide = round(min(picture.width(), _PICTURE_WIDTH) * pixel_ratio)
        picture = picture.scaledToWidth(wide, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(pixel_ratio)
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
