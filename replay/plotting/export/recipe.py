"""What a figure says of how it was made, and the command that makes it again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from replay.analysis.analysis import Analysis
from replay.fitting.fit_options import FitOptions
from replay.formats import results
from replay.formats.shell import join
from replay.formats.studies import named_files, study_file, study_folder
from replay.plotting.figure_options import STILL_ONLY, FigureOptions, Selection
from replay.study.settings import Settings
from replay.study.variables import Where


@dataclass(frozen=True, eq=False)
class Recipe:
    """Makes the metadata of an analysis's figures, with the command that repeats each one."""

    analysis: Analysis
    options: FigureOptions
    fitting: FitOptions
    where: tuple[str, ...] = ()  # the trials that its means and its fit are of
    own_rules: tuple[str, ...] = ()  # of its fit: Python functions, which no command can repeat
    _chosen: dict[tuple[str, bool], list[str]] = field(default_factory=dict, init=False)

    def selection(self, presentation: int) -> Selection:
        key = self.analysis.study.tables.presentations.keys[presentation]
        return Selection(*key[:3], key.showing if key.showing > 1 else 0)

    def picking(self, presentation: int) -> list[str]:
        """The command-line options that select a presentation; none if no panel shows a screen."""
        return self.selection(presentation).arguments() if self.options.shows_screen else []

    def command(
        self, out: str, words: Sequence[str], verb: str = "figure", folders: bool = False
    ) -> str:
        """The `replay` command line that makes the file `out`, with `words` as further options.

        Files are named with their folders only if `folders` is set. The command stored in a figure
        has none, since figures get shared.
        """
        folder = self.analysis.study.folder
        place = [str(folder) if folders else folder.name] if folder else ["STUDY"]
        place = [] if folder == study_folder.EXAMPLE else place
        where = [] if "--where" in words else Where(where=self.where).arguments()
        if (verb, folders) not in self._chosen:  # a batch has the same for every screen
            self._chosen[verb, folders] = self._arguments(verb, folders)
        chosen = self._chosen[verb, folders]
        return join(["replay", verb, *place, "--out", out, *words, *where, *chosen])

    def _arguments(self, verb: str, folders: bool) -> list[str]:
        options, settings, saved = (self.options, *self._settings) if folders else self._shared
        options = options.without([*options.unused, *(STILL_ONLY if verb == "video" else ())])
        fitting = self.fitting.changed(by="", where=()).arguments()
        return [*options.arguments(), *fitting, *settings.arguments(saved)]

    def metadata(
        self,
        presentation: int,
        out: str,
        words: Sequence[str] | None = None,
        verb: str = "figure",
        data: bool = False,
    ) -> dict[str, Any]:
        """The metadata of the file `out`: its provenance, its screen and its command.

        `words` replace the options that select the screen. With `data` the command saves the tables
        too; without, running it would remove them as stale.
        """
        words = self.picking(presentation) if words is None else words
        command = self.command(out, [*words, *(["--data"] if data else [])], verb)
        made = {"own_rules": self.own_rules} if self.own_rules else {"command": command}
        return self._provenance | {"selection": self.selection(presentation)} | made

    @cached_property
    def _settings(self) -> tuple[Settings, Settings]:
        """The settings that the analysis used, and the saved ones that the command would load."""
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
        """The figure's options and both `_settings`, with no folders in what a command prints."""
        settings, saved = self._settings
        options = self.options.changed(other_space=named_files.bare_name(self.options.other_space))
        return options, named_files.without_folders(settings), saved

    @cached_property
    def _provenance(self) -> dict[str, Any]:
        return results.provenance(self.analysis) | {"figure": self._shared[0]}
