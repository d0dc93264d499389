"""Replay eye movements in reading, and model when readers stop.

Names are imported on first use, so `import replay` is instant and loads no Qt. Editors and type
checkers read `__init__.pyi`, which `scripts/write_api.py` writes.
"""

from importlib import import_module
from typing import Any

from replay.errors import InputError, StudyWarning
from replay.version import __version__

_HOMES = {
    "load": "api.studies",
    "analyze": "api.studies",
    "save_tables": "api.studies",
    "summarize": "api.studies",
    "simulate": "api.studies",
    "import_files": "api.studies",
    "fit": "api.studies",
    "plan": "api.studies",
    "write_experiment": "api.experiments",
    "make_space": "api.semantics",
    "train_space": "api.semantics",
    "calibrate_space": "api.semantics",
    "design_stimuli": "api.semantics",
    "save_design": "api.semantics",
    "figure": "api.publishing",
    "figures": "api.publishing",
    "video": "api.publishing",
    "share": "api.publishing",
    "save_fit": "api.publishing",
    "report": "api.reports",
    "save_plan": "api.plans",
    "Study": "api.study_class",  # which gives it `of`
    "Picture": "plotting.export.picture",
    "SharedReplay": "plotting.web.shared_replay",
    "Analysis": "analysis.analysis",
    "Fit": "fitting.fit",
    "Plan": "simulation.planning",
    "Rule": "stopping.rule",
    "Searcher": "stopping.searcher",
    "Settings": "study.settings",
    "Space": "semantics.space",
}
__all__ = ["InputError", "StudyWarning", "__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'replay' has no attribute {name!r}")
    return getattr(import_module(f"replay.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
