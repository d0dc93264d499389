"""The largest input that is accepted. Each limit is far above real use."""

from pathlib import Path

from replay.errors import InputError

GB = 2**30
TABLE_BYTES = 2 * GB
WORKBOOK_BYTES = GB  # unpacked
ASC_BYTES = 4 * GB  # unpacked, if gzipped
VECTOR_BYTES = 16 * GB
CORPUS_BYTES = 4 * GB
SMALL_FILE_BYTES = GB // 4  # replay.json, word lists, interest-area files
LINE_BYTES = 2**22
COLUMNS = 5000
FIXATIONS = 10_000_000
WORDS = 10_000_000
ROWS = 30_000_000  # of a table to import, which may hold samples
CELLS = 1_000_000_000
FIXATIONS_ON_A_SCREEN = 100_000
WORDS_SHOWN = 50_000_000  # the rows of words.csv
WORDS_ON_A_SCREEN = 20_000
PARAGRAPHS_ON_A_SCREEN = 500
COORDINATE = 1e7


def check_size(path: Path, limit: int, size: int | None = None) -> None:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Check the name and the folder.")
    if (path.stat().st_size if size is None else size) > limit:
        raise InputError(
            f"{path}: holds more than {limit / GB:g} GB, the limit for this kind of file. "
            "Split it, or export less."
        )


def check_count(where: object, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"{where}: more than {limit:,} {things}, which is the limit. Split it.")
