"""The files that a study's settings name. They are kept relative to the study, which may move."""

import os
from pathlib import Path, PureWindowsPath
from typing import Any

from replay.formats import spaces
from replay.study.settings import Settings
from replay.study.study import Study

FILE_SETTINGS = ("space", "function_words")
_NO_FILE = ("", "auto", *spaces.BUNDLED)


def with_settings(study: Study, **settings: Any) -> Study:
    """Files named here are found from the working folder."""
    for name in FILE_SETTINGS:
        if str(settings.get(name, "")) not in (getattr(study.settings, name), *_NO_FILE):
            settings[name] = path = Path(settings[name]).resolve()
            if study.folder and path.is_relative_to(study.folder):
                settings[name] = f"./{path.relative_to(study.folder).as_posix()}"
    return study.with_settings(**settings)


def named_files(study: Study) -> dict[str, Path]:
    """The file that each setting names, if it names one."""
    named = {name: getattr(study.settings, name) for name in FILE_SETTINGS}
    folder = study.folder or Path()
    return {k: Path(os.path.normpath(folder / v)) for k, v in named.items() if v not in _NO_FILE}


def located(study: Study) -> Settings:
    """The study's settings, with the files that they name found from its folder."""
    return study.settings.changed(**named_files(study))


def without_folders(settings: Settings) -> Settings:
    """The settings with bare file names, so that nothing shared shows a user's folders."""
    return settings.changed(**{name: bare_name(getattr(settings, name)) for name in FILE_SETTINGS})


def bare_name(path: str) -> str:
    """A path's file name, whether the path was written on Windows or elsewhere."""
    return PureWindowsPath(path).name
