"""What a figure says of how it was made, and the command that makes it again."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from replay.formats import named_files, results, study_file, study_folder
from replay.models.analysis import Analysis
from replay.models.options import FitOptions
from replay.study.settings import Settings
from replay.views.options import FigureOptions, Selection


@dataclass(frozen=True, eq=False)
class Recipe:
    analysis: Analysis
    options: FigureOptions
    fitting: FitOptions

    def selection(self, showing: int) -> Selection:
        key = self.analysis.study.tables.showings.keys[showing]
        return Selection(*key[:3], key.showing if key.showing > 1 else 0)

    def picking(self, showing: int) -> list[str]:
        """The options that pick this screen, if any panel shows one."""
        return self.selection(showing).arguments() if self.options.shows_screen else []

    def command(
        self, out: str, words: Sequence[str], verb: str = "figure", folders: bool = False
    ) -> str:
        """A figure's own copy has no `folders`, as it will be shared."""
        folder = self.analysis.study.folder
        place = [str(folder) if folders else folder.name] if folder else ["STUDY"]
        place = [] if folder == study_folder.EXAMPLE else place
        options, (settings, saved) = self.options, self._settings
        if not folders:
            options, settings, saved = self._shared
        chosen = [*options.arguments(), *self.fitting.arguments(), *settings.arguments(saved)]
        return join(["replay", verb, *place, "--out", out, *words, *chosen])

    def metadata(
        self, showing: int, out: str, words: Sequence[str] | None = None, verb: str = "figure"
    ) -> dict[str, Any]:
        command = self.command(out, self.picking(showing) if words is None else words, verb)
        return self._provenance | {"selection": self.selection(showing), "command": command}

    @cached_property
    def _settings(self) -> tuple[Settings, Settings]:
        """Those used, and those that the command would load."""
        study = self.analysis.study
        saved = study_file.read(study.folder).settings if study.folder else Settings()
        settings = named_files.located(study)
        for name in named_files.FILE_SETTINGS:
            is_file = Path(getattr(settings, name)).is_absolute()
            if is_file and getattr(study.settings, name) == getattr(saved, name):
                # The command finds a saved file by itself.
                default = {name: getattr(Settings(), name)}
                settings, saved = settings.changed(**default), saved.changed(**default)
        return settings, saved

    @cached_property
    def _shared(self) -> tuple[FigureOptions, Settings, Settings]:
        settings, saved = self._settings
        options = self.options.changed(other_space=Path(self.options.other_space).name)
        return options, named_files.without_folders(settings), saved

    @cached_property
    def _provenance(self) -> dict[str, Any]:
        return results.provenance(self.analysis) | {"figure": self._shared[0]}


def join(words: Sequence[str]) -> str:
    """Quoted for the user's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
