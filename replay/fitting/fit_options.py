"""The choices that a fit takes."""

from typing import Annotated, Literal

from msgspec import Meta

from replay.options import about
from replay.study.variables import Where

Condition = Annotated[
    Literal["strong", "weak", "between", "none", "all"],
    about("Condition", "the first visits to fit"),
]


class FitOptions(Where, frozen=True):
    condition: Condition = "strong"
    evidence: Annotated[
        tuple[str, ...],
        about("Evidence", "a numeric column of the fixations or the words, to test as a rule"),
    ] = ()
    control: Annotated[
        tuple[str, ...],
        about("Control", "a column of the fixations or the words, to hold constant in every model"),
    ] = ()
    differs_by: Annotated[
        str, about("Differs by", "a variable: test whether each rule's effect differs with it")
    ] = ""
    by: Annotated[str, about("By", "a variable: also fit each of its values apart")] = ""
    seed: Annotated[
        int, Meta(ge=0), about("Seed", "for the split, the folds and the bootstrap")
    ] = 0
    draws: Annotated[
        int, Meta(ge=20, le=100_000), about("Bootstrap draws", "bootstrap draws for the intervals")
    ] = 1000
    sensitivity: Annotated[
        bool,
        about(
            "Sensitivity", "also fit under other settings, and with each text given another goal"
        ),
    ] = False


# What a figure takes. It has its own `where`, and shows a single fit.
OF_ONE_FIT = tuple(name for name in FitOptions.fields() if name not in ("where", "by"))
