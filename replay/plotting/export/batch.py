"""Saves the figures of many screens: as a file each, on all cores, or as one PDF booklet."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from replay.analysis import data_source
from replay.analysis.analysis import Analysis
from replay.analysis.overview import Listing
from replay.arrays import Ints
from replay.errors import InputError
from replay.formats.output import file_names, saving_results
from replay.formats.studies import study_folder
from replay.options import Options
from replay.plotting.canvas import fonts
from replay.plotting.export import figure_files
from replay.plotting.export.figures import Figures
from replay.plotting.export.sheet import Sheet
from replay.progress import Progress, silent

# Drawing holds the interpreter, so a batch long enough to repay starting processes gets them.
PROCESSES_FROM = 400
_FOR_A_THREAD, _FOR_A_PROCESS = 24, 100  # screens at once; a process is sent the space with each
_PATIENCE = 0.2  # seconds between chances to cancel


@dataclass(frozen=True)
class Batch:
    """The screens to export, as presentation numbers, and the options that selected them."""

    presentations: Sequence[int]
    listing: Listing
    others: Sequence[Options]  # the other choices that pick them

    @staticmethod
    def of(presentations: Ints, *choices: Options) -> "Batch":
        listing = next((one for one in choices if isinstance(one, Listing)), Listing())
        batch = Batch(presentations.tolist(), listing, [c for c in choices if c is not listing])
        if not len(presentations):
            raise InputError(f"No screen passes {' '.join(batch.words)}. Ask for less.")
        return batch

    @property
    def words(self) -> list[str]:
        """The command-line options that select these screens."""
        return [word for chosen in (*self.others, self.listing) for word in chosen.arguments()]


def save_files(
    figures: Figures,
    presentations: Sequence[int],
    folder: Path,
    kind: str,
    data: bool = False,
    progress: Progress = silent,
) -> list[Path]:
    """Saves a figure of each presentation in `folder`, and returns the files' paths.

    `kind` is the format, such as "png". With `data`, each panel's numbers are saved as CSV too.
    """
    study, options, kind = figures.analysis.study, figures.options, figure_files.format_of(kind)
    study_folder.protect_sources(study, folder)
    if options.wording:
        figure_files.refuse_unmatched(map(figures.sheet, presentations))
    stems = file_names("_".join(study.tables.presentations.keys[n][:3]) for n in presentations)
    names = [f"{stem}.{kind}" for stem in stems]
    apart = len(presentations) >= PROCESSES_FROM and not (
        options.other_space or options.needs_everyone
    )
    # Threads gain only where compressing pixels, which frees the interpreter, takes the time.
    workers = min(os.cpu_count() or 1, 16) if apart or kind not in ("svg", "pdf") else 1
    if workers > 1:
        # PySide sets each class up when it is first used, which fails if two threads do so at once.
        figures.sheet(presentations[0]).image(16)

    def figure_of(name: str) -> str:
        """The name of the figure to which a file belongs. `figure_files.write_beside` names tables
        and captions after their figure."""
        return f"{name.rpartition('-')[0]}.{kind}" if name.endswith((".csv", ".txt")) else name

    def finish(job: Future[None], done: int) -> None:
        while wait([job], _PATIENCE).not_done:
            progress(done / len(presentations), "Drawing figures")
        job.result()

    size = _FOR_A_PROCESS if apart else _FOR_A_THREAD
    with saving_results(folder, figure_of) as scratch, _pool(apart, workers) as pool:
        pending: list[tuple[Future[None], int]] = []
        for start in range(0, len(presentations), size):
            progress(pending[0][1] / len(presentations) if pending else 0, "Drawing figures")
            some, own_names = presentations[start : start + size], names[start : start + size]
            metadata = list(map(partial(figures.recipe.metadata, data=data), some, own_names))
            paths = [scratch / name for name in own_names]
            source = _own_trials(figures, some) if apart else (figures, some)
            pending.append((pool.submit(_draw, *source, paths, metadata, data), start))
            if len(pending) > workers:
                finish(*pending.pop(0))
        for last in pending:
            finish(*last)
        progress(1, "Drawing figures")
    return [folder / name for name in names]


@contextmanager
def _pool(processes: bool, workers: int) -> Iterator[Executor]:
    if not processes:
        with ThreadPoolExecutor(workers) as threads:
            yield threads
        return
    # Unlike the standard pool, loky's does not run the user's script again in each process.
    import loky

    pool = loky.ProcessPoolExecutor(workers)
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)  # so that a cancel need not wait for their screens


def _own_trials(figures: Figures, presentations: Sequence[int]) -> tuple[Figures, list[int]]:
    """Cuts the figures' study down to these presentations' trials, to send to another process.
    Returns the smaller `Figures`, and the presentations' numbers in it."""
    whole = figures.analysis.study
    study = figures.analysis.excerpt(np.array(presentations))
    numbers = [
        study.tables.presentations.by_key[whole.tables.presentations.keys[n]] for n in presentations
    ]
    analysis = Analysis.of(study, figures.analysis.space, figures.analysis)
    return Figures(analysis, figures.options), numbers


def _draw(
    figures: Figures,
    presentations: Sequence[int],
    paths: list[Path],
    metadata: list[dict[str, Any]],
    data: bool,
) -> None:
    fonts.start()
    kind, marks = paths[0].suffix[1:], data_source.marks(figures.analysis.study)
    for presentation, path, about in zip(presentations, paths, metadata, strict=True):
        sheet = figures.sheet(presentation)
        path.write_bytes(figure_files.encode(sheet, kind, about))
        figure_files.write_beside(sheet, path, data, marks)


def _shareable(screens: Batch, figures: Figures) -> list[str]:
    """The command-line options that select the screens, for a booklet's metadata. A search that
    matches the user's notes is masked, since the notes' words must not enter a figure."""
    notes = " ".join(note.note for note in figures.analysis.study.corrections.notes).casefold()
    if not any(part in notes for part in screens.listing.find.casefold().split()):
        return screens.words
    return replace(screens, listing=screens.listing.changed(find="WORDS-OF-A-NOTE")).words


def save_booklet(figures: Figures, screens: Batch, path: Path, progress: Progress = silent) -> None:
    """Saves one PDF with a page for each screen, and any draft captions in a file beside it."""
    recipe, presentations = figures.recipe, screens.presentations

    captions = []

    def sheets() -> Iterator[Sheet]:
        for done, presentation in enumerate(presentations):
            progress(done / len(presentations), "Drawing pages")
            yield (sheet := figures.sheet(presentation))
            if figures.options.caption:
                captions.append(f"Page {done + 1}. {sheet.caption}")

    figure_files.refuse_unmatched(map(figures.sheet, presentations))
    study_folder.protect_sources(figures.analysis.study, path)
    metadata = recipe.metadata(
        presentations[0], path.name, ["--all", *_shareable(screens, figures)]
    )
    metadata["pages"] = list(map(recipe.selection, presentations))
    with saving_results(path.parent, path.name, named=path.name) as scratch:
        content = figure_files.pdf(sheets(), figure_files.describe(metadata))
        (scratch / path.name).write_bytes(content)
        if captions:
            figure_files.write_caption("\n\n".join(captions), scratch / path.name)
