"""Replay eye movements in reading, and model when readers stop.

Names are imported on first use, so `import replay` is instant and loads no Qt.
"""

from importlib import import_module
from typing import Any

from replay.errors import InputError, StudyWarning
from replay.version import __version__

_HOMES = {
    "load": "api",
    "analyze": "api",
    "save_tables": "api",
    "simulate": "api",
    "import_files": "api",
    "fit": "api",
    "train_space": "semantics",
    "calibrate_space": "semantics",
    "design_stimuli": "semantics",
    "save_design": "semantics",
    "figure": "views.publishing",
    "figures": "views.publishing",
    "video": "views.publishing",
    "save_fit": "views.publishing",
    "Searcher": "models.kantor",
    "Settings": "study.settings",
    "Space": "models.space",
}
__all__ = ["InputError", "StudyWarning", "__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'replay' has no attribute {name!r}")
    return getattr(import_module(f"replay.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
