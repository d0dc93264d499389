"""An analysis on disk, and what any result carries so that it can be made again."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from replay.analysis.analysis import Analysis
from replay.formats.output import saving_results, write_csv
from replay.formats.studies import study_file, study_folder
from replay.formats.studies.named_files import without_folders
from replay.progress import Progress
from replay.semantics.space import coverage
from replay.version import __version__

_TABLES = ("fixations", "visits", "words")


def provenance(analysis: Analysis) -> dict[str, Any]:
    study, space = analysis.study, analysis.space
    share = coverage(space.index, study.tables.token_counts)
    return {
        "version": 1,
        "replay": __version__,
        "notice": study.notice,
        "space": {"name": space.name, "sha256": space.checksum, "coverage": round(share, 4)},
        "settings": without_folders(study.settings),
    }


def write(analysis: Analysis, folder: Path, progress: Progress) -> None:
    study_folder.protect_sources(analysis.study, folder)
    with saving_results(folder, "analysis") as scratch:
        for number, name in enumerate(_TABLES):
            progress(number / len(_TABLES), f"Writing {name}.csv")
            # A copy, so that each table is freed once it is written.
            write_csv(getattr(replace(analysis), name), scratch / f"{name}.csv")
        # People publish this file, and notes are private.
        used = provenance(analysis) | {"corrections": analysis.study.corrections.without_notes}
        (scratch / "settings.json").write_bytes(study_file.to_json(used))
        progress(1, "Saving")
