"""Encodes and saves a figure: as SVG or PDF with real text, or as PNG or TIFF at a stated dpi."""

import json
import math
import re
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from replay.errors import InputError
from replay.formats.output import saving_results, write_csv
from replay.phrases import quoted
from replay.plotting.canvas import fonts
from replay.plotting.canvas.canvas import printable
from replay.plotting.export import pixels, wording
from replay.plotting.export.sheet import UNITS_PER_MM, Sheet
from replay.plotting.figure_options import FORMATS
from replay.version import __version__

SOFTWARE = f"Replay {__version__}"
_PDF_RESOLUTION = 96


def format_of(name: str) -> str:
    """The format that a file's name or ending asks for, such as "png". Others are refused."""
    if (kind := name.rpartition(".")[2].lower()) not in FORMATS:
        raise InputError(
            f"{name}: a figure is png, svg, pdf or tiff. End its name with one of them."
        )
    return kind


def save(
    sheet: Sheet,
    path: Path,
    metadata: dict[str, Any],
    data: bool = False,
    marks: dict[str, str] | None = None,
) -> None:
    """Saves a figure in the format of the path's ending, with its metadata inside it, and with any
    caption and tables beside it (see `write_beside`)."""
    refuse_unmatched([sheet])
    content = encode(sheet, format_of(str(path)), metadata)
    with saving_results(path.parent, path.name, named=path.name) as scratch:
        (scratch / path.name).write_bytes(content)
        write_beside(sheet, scratch / path.name, data, marks or {})


def refuse_unmatched(sheets: Iterable[Sheet]) -> None:
    """Raises InputError if the `wording` option names a part that none of the sheets has. It stops
    taking sheets as soon as every part has been found."""
    parts = None
    for sheet in sheets:
        wanted = list(wording.changes(sheet.options.wording)) if parts is None else parts
        if not (parts := wanted and sheet.unmatched(wanted)):
            return
    if parts:
        raise InputError(
            f"wording: the figure has no “{parts[0]}”. It has {quoted(sheet.words, 60)}."
        )


def write_beside(sheet: Sheet, path: Path, data: bool, marks: dict[str, str]) -> None:
    """Writes a figure's companions next to its `path`: the draft caption if the options ask for
    one, and with `data` a CSV of each panel's numbers.

    `marks` are added to each table as columns, and say where the data came from.
    """
    if sheet.options.caption:
        write_caption(sheet.caption, path)
    for n, chart in enumerate(sheet.charts if data else []):
        table = chart.data().assign(**marks)
        write_csv(table, path.with_name(f"{path.stem}-{wording.letter(n) or n}.csv"))


def write_caption(caption: str, figure: Path) -> None:
    figure.with_name(f"{figure.stem}-caption.txt").write_text(f"{caption}\n", "utf-8", newline="\n")


def describe(metadata: dict[str, Any]) -> str:
    """A figure's metadata as JSON in ASCII, which every file format can hold."""
    return json.dumps(msgspec.to_builtins(metadata, enc_hook=str), separators=(",", ":"))


def encode(sheet: Sheet, kind: str, metadata: dict[str, Any]) -> bytes:
    """The bytes of a figure's file in the format `kind`, with the metadata inside."""
    description = describe(metadata)
    if kind == "pdf":
        return pdf([sheet], description)
    if kind == "svg":
        return _svg(sheet, description)
    texts = {"Software": SOFTWARE, "Description": description}
    save_as = pixels.png if kind == "png" else pixels.tiff
    return save_as(sheet.at_dpi(), sheet.options.dpi, sheet.theme.grey, texts)


def _svg(sheet: Sheet, description: str) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(QSize(round(sheet.width), round(sheet.height)))
    generator.setViewBox(QRectF(0, 0, sheet.width, sheet.height))
    with QPainter(generator) as painter:
        sheet.paint(painter)
    text = bytes(buffer.data().data()).decode()
    # Qt rounds the size to whole pixels, and names no font to stand in for ours.
    size = f'width="{sheet.options.width_mm:g}mm" height="{sheet.height / UNITS_PER_MM:.3f}mm"'
    text = re.sub(r'width="[^"]*" height="[^"]*"', size, text, count=1)
    title = escape(printable(sheet.charts[0].title), quote=False)
    head = f"<title>{title}</title>\n<desc>{escape(description, quote=False)}</desc>\n"
    text = re.sub(
        r"(?s)(<title>.*?</title>\s*)?(<desc>.*?</desc>\s*)?(?=<defs)",
        lambda _: head,
        text,
        count=1,
    )
    for family, others in fonts.STAND_INS.items():
        text = text.replace(f'font-family="{family}"', f"font-family=\"'{family}', {others}\"")
    return text.encode()


def pdf_writer(buffer: QBuffer, description: str) -> QPdfWriter:
    """A PDF writer into `buffer`, in units of 1/96 inch, with `description` as XMP metadata."""
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(_PDF_RESOLUTION)
    writer.setCreator(SOFTWARE)
    writer.setDocumentXmpMetadata(_XMP.format(escape(description, quote=False)).encode())
    return writer


def pdf(sheets: Iterable[Sheet], description: str) -> bytes:
    """The bytes of a PDF with a page for each sheet, and `description` as its XMP metadata."""
    writer, painter = pdf_writer(buffer := QBuffer(), description), QPainter()
    try:
        for sheet in sheets:
            # A PDF page is a whole number of points, which the drawing is scaled to fill.
            points = QSizeF(round(sheet.width * 0.75), math.ceil(sheet.height * 0.75))
            writer.setPageSize(
                QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
            )
            writer.setPageMargins(QMarginsF())
            if painter.isActive():
                writer.newPage()
            else:
                writer.setTitle(sheet.charts[0].title)
                painter.begin(writer)
            painter.resetTransform()
            painter.scale(*[points.width() / 0.75 / sheet.width] * 2)
            sheet.paint(painter)
    finally:
        if painter.isActive():
            painter.end()
    return bytes(buffer.data().data())


_XMP = """<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:description><rdf:Alt><rdf:li xml:lang="x-default">{}</rdf:li></rdf:Alt></dc:description>
</rdf:Description></rdf:RDF></x:xmpmeta>
<?xpacket end="w"?>"""
