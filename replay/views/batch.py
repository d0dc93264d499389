"""Many screens at once: as files, on all cores, or as one booklet."""

import io
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from replay.formats.output import file_names, staged
from replay.models.analysis import Analysis
from replay.progress import Progress, silent
from replay.views import export, fonts
from replay.views.figures import Figures, needs_everyone
from replay.views.sheet import Sheet

# Drawing holds the interpreter, so a batch long enough to repay starting processes gets them.
PROCESSES_FROM = 400
_AT_ONCE = 24


def save_files(
    figures: Figures,
    showings: Sequence[int],
    folder: Path,
    kind: str,
    numbers: bool = False,
    progress: Progress = silent,
) -> list[Path]:
    keys, kind = figures.analysis.study.tables.showings.keys, export.format_of(kind)
    names = [f"{name}.{kind}" for name in file_names("_".join(keys[n][:3]) for n in showings)]
    apart = len(showings) >= PROCESSES_FROM and not figures.options.other_space
    apart = apart and not needs_everyone(figures.options)
    # Threads gain only where compressing pixels, which frees the interpreter, takes the time.
    workers = min(os.cpu_count() or 1, 16) if apart or kind not in ("svg", "pdf") else 1
    with staged(folder) as scratch, _pool(apart, workers) as pool:
        pending: list[Future[None]] = []
        for start in range(0, len(showings), _AT_ONCE):
            some = slice(start, start + _AT_ONCE)
            metadata = [
                figures.metadata(n, name)
                for n, name in zip(showings[some], names[some], strict=True)
            ]
            source = _own_trials(figures, showings[some]) if apart else (figures, showings[some])
            pending.append(
                pool.submit(
                    _draw, *source, [scratch / name for name in names[some]], metadata, numbers
                )
            )
            if len(pending) > workers:
                pending.pop(0).result()
            progress(start / len(showings), "Drawing figures")
        for last in pending:
            last.result()
        progress(1, "Drawing figures")
    return [folder / name for name in names]


def _pool(processes: bool, workers: int) -> Executor:
    if not processes:
        return ThreadPoolExecutor(workers)
    # Unlike the standard pool, loky's does not run the user's script again in each process.
    import loky

    pool: Executor = loky.ProcessPoolExecutor(workers)
    return pool


def _own_trials(figures: Figures, showings: Sequence[int]) -> tuple[Figures, list[int]]:
    """All that another process needs."""
    whole = figures.analysis.study
    study = whole.trials_of(np.array(showings))
    numbers = [study.tables.showings.by_key[whole.tables.showings.keys[n]] for n in showings]
    return Figures(Analysis.of(study, figures.analysis.space), figures.options), numbers


def _draw(
    figures: Figures,
    showings: Sequence[int],
    paths: list[Path],
    metadata: list[dict[str, Any]],
    numbers: bool,
) -> None:
    fonts.start()
    sheets, kind = [figures.sheet(showing) for showing in showings], paths[0].suffix[1:]
    if kind == "pdf":
        encoded = _pdfs(sheets, metadata)
    else:
        encoded = (
            export.encode(sheet, kind, about) for sheet, about in zip(sheets, metadata, strict=True)
        )
    for sheet, path, content in zip(sheets, paths, encoded, strict=True):
        path.write_bytes(content)
        if numbers:
            export.write_numbers(sheet, path)


def _pdfs(sheets: list[Sheet], metadata: list[dict[str, Any]]) -> Iterator[bytes]:
    """Embedding fonts takes Qt longer than a page does, so pages are drawn together, then cut."""
    import pypdf

    for page, about in zip(
        pypdf.PdfReader(io.BytesIO(export.pdf(sheets, ""))).pages, metadata, strict=True
    ):
        writer, file = pypdf.PdfWriter(), io.BytesIO()
        writer.add_page(page)
        writer.metadata, writer.xmp_metadata = (
            {"/Creator": export.SOFTWARE},
            export.xmp(export.describe(about)),
        )
        writer.write(file)
        yield file.getvalue()


def save_booklet(
    figures: Figures, showings: Sequence[int], path: Path, progress: Progress = silent
) -> None:
    def sheets() -> Iterator[Sheet]:
        for done, showing in enumerate(showings):
            progress(done / len(showings), "Drawing pages")
            yield figures.sheet(showing)

    metadata = figures.metadata(showings[0], path.name) | {
        "pages": [figures.selection(n) for n in showings]
    }
    metadata["command"] = f"{figures.command(None, path.name)} --all"
    with staged(path.parent) as scratch:
        (scratch / path.name).write_bytes(export.pdf(sheets(), export.describe(metadata)))
