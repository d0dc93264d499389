"""Bytes to text."""

import codecs
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from replay.errors import InputError
from replay.formats import limits

# What Windows, Excel and trackers write. Rarer encodings would only steal short files from these.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "mac-roman"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))),
    *("gb18030", "big5"),
)
_BEYOND_ASCII = re.compile(rb"[\0\x80-\xff]")
_CONTEXT = 10_000  # bytes before the first telling one, which show the language
_SAMPLE = 200_000  # bytes
_PIECE = 2**20  # bytes decoded at once
# A Latin letter or a curly quote in UTF-8, as Windows-1252 shows it: Ã© for é.
_GARBLED = re.compile("Ã[\xa0-\xbf]|â€[™œ˜“”]")


class Decoded(NamedTuple):
    text: str  # with accents composed, so that names match whichever system wrote them
    encoding: str


def detect(data: bytes, chosen: str = "") -> str:
    """The name of a codec. The user's choice is for files that are not Unicode."""
    if _is_plain(data):
        return "utf-8"
    import chardet  # its models take a tenth of a second to load

    found = chardet.detect(_words_of(data), include_encodings=_ENCODINGS, compat_names=False)
    name = codecs.lookup(found["encoding"] or "utf-8").name
    return name if name.startswith("utf") else chosen or name


def _is_plain(data: bytes) -> bool:
    return data.isascii() and b"\0" not in data


def _words_of(data: bytes) -> bytes:
    """The distinct words of a file, from which its encoding is detected.

    The library knows prose, and a table's numbers and repeats mislead it.
    """
    if b"\0" in data[:_CONTEXT]:  # UTF-16 cannot be cut at a byte
        return data[:_SAMPLE]
    telling = _BEYOND_ASCII.search(data)
    start = max(0, telling.start() - _CONTEXT) if telling else 0
    words = re.split(rb'[\s,;"]', data[start : start + _SAMPLE])
    whole = words[:-1] if start + _SAMPLE < len(data) else words
    return b" ".join(dict.fromkeys(w for w in whole if w.isalpha() or not w.isascii()))


def check_encoding(name: str) -> None:
    try:
        "".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise InputError(
            f"encoding: there is no “{name}”. Write it like cp1250, cp1251, gbk or mac-roman."
        ) from None


def describe(path: Path, encoding: str) -> str:
    """The `doubt` about a file's encoding, if any, after the file's name."""
    return doubt(encoding) and f"{path.name}: {doubt(encoding)}"


def doubt(encoding: str) -> str:
    """A sentence for the user, if the encoding could be a wrong guess."""
    if encoding.startswith("utf"):
        return ""
    name = re.sub(r"^cp(125\d)$", r"Windows-\1 (cp\1)", encoding)
    return f"read as {name}. If its letters look wrong, set the encoding (--encoding)."


def decoded(data: bytes, path: Path, chosen: str = "") -> Decoded:
    encoding = detect(data, chosen)
    return Decoded(_composed(_in_encoding(data, path, encoding)), encoding)


def as_utf8(data: bytes, path: Path, chosen: str = "") -> tuple[bytes, str]:
    """What `decoded` gives, in UTF-8. A large file at once would hold up the window."""
    if _is_plain(data):
        return data, "utf-8"
    encoding = detect(data, chosen)
    can_cut = b"\0" not in "\n".encode(encoding)  # UTF-16 cannot be cut at a byte
    pieces, start, line = [], 0, 1
    while start < len(data):
        cut = data.find(b"\n", start + _PIECE) if can_cut else -1
        piece = data[start : cut + 1 or None]
        pieces.append(_composed(_in_encoding(piece, path, encoding, line)).encode())
        start, line = start + len(piece), line + piece.count(b"\n")
    return b"".join(pieces), encoding


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def decode(data: bytes, path: Path) -> str:
    return _in_encoding(data, path, detect(data))


def read_text(path: Path, limit: int = limits.SMALL_FILE_BYTES) -> str:
    limits.check_size(path, limit)
    return decode(path.read_bytes(), path)


def _in_encoding(data: bytes, path: Path, encoding: str, first_line: int = 1) -> str:
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        text, line = "\0" * (b"\0" in data), data.count(b"\n", 0, error.start) + first_line
        if not text:
            raise InputError(
                f"{path}, line {line}: this is not text in {encoding}. Save the file in UTF-8, "
                "or set its encoding (--encoding)."
            ) from None
    if "\0" in text:
        raise InputError(f"{path}: this is not a text file. Save it as CSV in UTF-8.")
    if not encoding.startswith("utf") and (garbled := _GARBLED.search(text)):
        line = text.count("\n", 0, garbled.start()) + first_line
        raise InputError(
            f"{path}, line {line}: this line is in UTF-8 and others are not, which garbles "
            "accents. Save the whole file in UTF-8."
        )
    return text
