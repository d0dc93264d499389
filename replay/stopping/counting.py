"""Two rules from the literature on search: stop when enough is found, or when nothing is."""

from replay.stopping.rule import Evidence, Rule

SATISFACTION = Rule(
    "satisfaction",
    "the satisfaction rule",
    Evidence(
        "the number of related words found",
        sign=1,
        step=1,
        values=lambda history, _: history.successes,
        settings=("success",),
        typical=1,
        usual_effect=0.2,
    ),
)
GIVE_UP = Rule(
    "give_up",
    "the give-up rule",
    Evidence(
        "the run of unrelated words",
        sign=1,
        step=1,
        values=lambda history, _: history.recent_failures,
        settings=("success",),
        typical=5,
        usual_effect=0.1,
    ),
)
