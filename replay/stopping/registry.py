"""Every stopping rule. Tables, plots, menus, keys and reports loop over these."""

from replay.stopping import baselines, counting, gap, kantor

RULES = {
    rule.name: rule
    for rule in (gap.RULE, baselines.RULE, kantor.RULE, counting.SATISFACTION, counting.GIVE_UP)
}
# By the column of visits.csv that holds each.
STOPS = {f"{name}_stop": rule.stop for name, rule in RULES.items() if rule.stop}
MODELS = {model.name: model for rule in RULES.values() for model in rule.models}
EVIDENCE = {name: rule.evidence for name, rule in RULES.items() if rule.evidence}
