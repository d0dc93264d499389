"""Replay's own stopping rules. Tables, plots, menus, keys and reports loop over these."""

from replay.stopping import baselines, counting, gap, kantor, similarities

RULES = {
    rule.name: rule
    for rule in (
        gap.RULE,
        kantor.RULE,
        counting.SATISFACTION,
        counting.GIVE_UP,
        similarities.SIM,
        similarities.PRIOR_SIM,
    )
}
# By the column of visits.csv that holds each.
STOPS = {f"{name}_stop": rule.stop for name, rule in RULES.items() if rule.stop}
MODELS = {model.name: model for model in (*gap.RULE.models, *baselines.MODELS, *kantor.RULE.models)}
