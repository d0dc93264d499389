"""The works that a study's methods rest on, as a reference list gives them."""

from replay.analysis.analysis import Analysis
from replay.version import __version__

_MODELS = (
    "Kantor, P. B. (1987). A model for the stopping behavior of users of online systems. Journal "
    "of the American Society for Information Science.",
    "López-Orozco, F., Guérin-Dugué, A., & Lemaire, B. (2012). Continue or stop reading? Modeling "
    "decisions in information search.",
)
_FIT = (
    "Bates, D., Mächler, M., Bolker, B., & Walker, S. (2015). Fitting linear mixed-effects models "
    "using lme4. Journal of Statistical Software, 67(1), 1–48.",
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
    "Journal of Statistics, 6, 65–70.",
)
_POINTER = "Wilcox, Ding, Sachan & Jäger (2024). Mouse tracking for reading."


def of(analysis: Analysis, fitted: bool) -> list[str]:
    """The references for an analysis, and for its fit if it has one, in alphabetical order."""
    tables = analysis.study.tables
    found = [f"Replay {__version__} [Computer software]. The Replay maintainers."]
    found += _MODELS if tables.presentations.goals[1] else ()
    found += _FIT if fitted else ()
    found += [_POINTER] if tables.by_pointer.any() else []
    return sorted(found)
