"""An analysis on disk, and what any result carries so that it can be made again."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from replay.analysis import data_source, descriptives
from replay.analysis.analysis import Analysis
from replay.formats.column_meanings import Table, write_tables
from replay.formats.output import saving_results
from replay.formats.studies import study_file, study_folder
from replay.formats.studies.named_files import without_folders
from replay.progress import Progress, part
from replay.version import __version__


def provenance(analysis: Analysis) -> dict[str, Any]:
    study, space = analysis.study, analysis.space
    return {
        "version": 1,
        "replay": __version__,
        "notice": study.notice,
        "space": {
            "name": space.name,
            "sha256": space.checksum,
            "coverage": round(analysis.coverage, 4),
        },
        "settings": without_folders(study.settings),
        **({"where": analysis.where} if analysis.where else {}),
    }


def write(analysis: Analysis, folder: Path, progress: Progress, by: str = "") -> None:
    study_folder.protect_sources(analysis.study, folder)

    def parts(name: str, start: float, end: float) -> Iterator[pd.DataFrame]:
        return analysis.results.parts(name, part(progress, start, end))

    progress(0, "Making the tables")
    tables: dict[str, Table | None] = {
        "fixations": parts("fixations", 0.1, 0.5),
        "visits": analysis.visits,
        "words": parts("words", 0.5, 0.9),
        "regions": parts("regions", 0.9, 1) if analysis.results.region_column else None,
        "quality": analysis.quality,
        "screens": analysis.screens,
        "exclusions": analysis.excluded if len(analysis.excluded) else None,
        "summary": descriptives.summary(analysis, by) if by else None,
    }
    with saving_results(folder, "analysis") as scratch:
        write_tables(tables, scratch, "columns.csv", data_source.marks(analysis.study))
        # People publish this file, and notes are private.
        used = provenance(analysis) | {"corrections": analysis.study.corrections.without_notes}
        (scratch / "settings.json").write_bytes(study_file.to_json(used))
        progress(1, "Saving")
