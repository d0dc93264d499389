"""The experiment's texts as pictures for the PsychoPy script, with the box of every word.

Qt shapes every script and finds a font for it, which PsychoPy's own text does not. With pictures,
the boxes are also right on a lab computer that has other fonts.
"""

import math
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QTextLayout,
    QTextLine,
    QTextOption,
)

from replay.experiment.experiment_plan import ExperimentPlan, PlannedParagraph, Word
from replay.experiment.pointer_log import WordBox
from replay.formats.output import FORMULA
from replay.plotting.canvas import fonts
from replay.progress import Progress
from replay.semantics import tokens

_INK = QColor("#111111")
_PROSE_WIDTH = 42  # font sizes


def write(plan: ExperimentPlan, font_size: int, folder: Path, progress: Progress) -> None:
    """Writes NAME.png for each paragraph, goal and message, and pictures.json beside them.

    That has the `font_size`, each picture's `sizes`, each paragraph's `words` with their boxes
    (pixels from the picture's top left), and the `goals`' texts.
    """
    fonts.start()
    folder.mkdir()
    sizes, words = {}, {}

    def save(name: str, image: QImage) -> None:
        sizes[name] = image.width(), image.height()
        grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
        if not grey.save(str(folder / f"{name}.png")):
            raise OSError(f"{name}.png could not be written. Check that the disk has room.")

    for name, image in _messages(plan, font_size):
        save(name, image)
    goals = [*plan.practice, *plan.goals]
    for number, goal in enumerate(goals):
        progress(number / len(goals), "Drawing the paragraphs")
        for paragraph in goal.paragraphs:
            image, boxes = _paragraph(paragraph, plan, font_size)
            save(paragraph.name, image)
            words[paragraph.name] = [(_inert(word), *box) for word, *box in boxes]
    texts = {goal.name: _inert(goal.text) for goal in goals}
    described = {"font_size": font_size, "sizes": sizes, "words": words, "goals": texts}
    (folder / "pictures.json").write_bytes(msgspec.json.encode(described))


def _inert(text: str) -> str:
    """Text as it stands in Replay's tables, where a spreadsheet must not run it."""
    return f"'{text}" if re.match(FORMULA, text) else text


def _messages(plan: ExperimentPlan, size: int) -> Iterator[tuple[str, QImage]]:
    said, width = plan.instructions, plan.layout.width * size
    usual, small = fonts.font(fonts.SANS, size), fonts.font(fonts.SANS, round(0.85 * size))
    large = fonts.font(fonts.SANS, round(1.25 * size), bold=True)
    welcome = f"{said[plan.procedure]}\n\n{said['lab']}"
    yield "welcome", _message(welcome, usual, _PROSE_WIDTH * size, centred=False)
    yield "question", _message(said[f"{plan.procedure} question"], small, width)
    yield "continue", _message(said["continue"], small, width)
    yield "confidence", _message(said["confidence"], usual, width)
    yield "end", _message(said["end"], large, width)
    yield "cross", _message("+", large, 2 * size)
    yield "heading-0", _message(said["practice heading"], small, width)
    heading = said["goal heading"].replace("{count}", str(len(plan.goals)))
    for number in range(1, len(plan.goals) + 1):
        yield f"heading-{number}", _message(heading.replace("{number}", str(number)), small, width)
    for goal in (*plan.practice, *plan.goals):
        yield goal.name, _message(goal.text, large, width)


def _blank(width: float, height: float) -> QImage:
    image = QImage(math.ceil(width), max(1, math.ceil(height)), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    return image


def _option(right_to_left: bool, centred: bool = False) -> QTextOption:
    flags, directions = Qt.AlignmentFlag, Qt.LayoutDirection
    side = flags.AlignRight if right_to_left else flags.AlignLeft
    option = QTextOption(flags.AlignHCenter if centred else side | flags.AlignAbsolute)
    option.setTextDirection(directions.RightToLeft if right_to_left else directions.LeftToRight)
    return option


def _message(text: str, font: QFont, width: float, centred: bool = True) -> QImage:
    option = _option(tokens.mostly(tokens.right_to_left, text.split()), centred)
    layout = QTextLayout(text.replace("\n", "\u2028"), font)
    layout.setTextOption(option)
    height, pitch = 0.0, 1.45 * font.pixelSize()
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, height + 1.05 * font.pixelSize() - line.ascent()))
        height += pitch
    layout.endLayout()
    image = _blank(width, height)
    with QPainter(image) as painter:
        painter.setPen(_INK)
        layout.draw(painter, QPointF())
    return image


def _paragraph(
    paragraph: PlannedParagraph, plan: ExperimentPlan, size: int
) -> tuple[QImage, list[WordBox]]:
    font, width, pitch = fonts.font(fonts.MONO, size), plan.layout.column * size, plan.layout.pitch
    metrics = QFontMetricsF(font)
    lines = _lines(paragraph.words, metrics, width)
    option = _option(paragraph.right_to_left)
    option.setWrapMode(QTextOption.WrapMode.NoWrap)
    image, boxes = _blank(width, len(lines) * pitch * size), []
    with QPainter(image) as painter:
        painter.setPen(_INK)
        for number, words in enumerate(lines):
            layout = QTextLayout(_joined(words), font)
            layout.setTextOption(option)
            layout.beginLayout()
            line = layout.createLine()
            line.setLineWidth(width)
            layout.endLayout()
            baseline = round((number + 0.65) * pitch * size)
            layout.draw(painter, QPointF(0, baseline - line.ascent()))
            top, bottom = baseline - line.ascent(), baseline + line.descent()
            for count, word in enumerate(words, 1):
                length = _qt_length(word.text)
                box = _extent(line, _qt_length(_joined(words[:count])) - length, length)
                boxes.append((word.text, box.left(), top, box.right(), bottom))
    return image, boxes


def _lines(words: list[Word], metrics: QFontMetricsF, width: float) -> list[list[Word]]:
    """Breaks words into lines of at most `width` pixels. Qt's own wrapping would also break within
    words, at a hyphen or in Chinese."""
    lines = [words[:1]]
    for word in words[1:]:
        if metrics.horizontalAdvance(_joined([*lines[-1], word])) <= width:
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def _joined(words: list[Word]) -> str:
    return "".join(" " * word.space_before + word.text for word in words).lstrip(" ")


def _qt_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _extent(line: QTextLine, start: int, length: int) -> QRectF:
    """The box of the widest unbroken part of some characters in a line. Between scripts of two
    directions, a word's punctuation can stand apart from it."""
    parts: list[QRectF] = []
    for box in sorted((run.boundingRect() for run in line.glyphRuns(start, length)), key=QRectF.x):
        if parts and box.left() <= parts[-1].right() + 1:
            parts[-1] = parts[-1].united(box)
        else:
            parts.append(box)
    return max(parts, key=QRectF.width)
