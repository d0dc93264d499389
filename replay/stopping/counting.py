"""Two rules from the literature on search: stop when enough is found, or when nothing is."""

from replay.stopping.rule import Rule

SATISFACTION = Rule(
    "satisfaction",
    lambda fixations: fixations["successes"],
    sign=1,
    label="the satisfaction rule",
    evidence_label="the number of related words found",
    step=1,
    depends_on=("success",),
    typical=1,
    usual_effect=0.2,
)
GIVE_UP = Rule(
    "give_up",
    lambda fixations: fixations["recent_failures"],
    sign=1,
    label="the give-up rule",
    evidence_label="the run of unrelated words",
    step=1,
    depends_on=("success",),
    typical=5,
    usual_effect=0.1,
)
