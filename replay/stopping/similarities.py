"""Gap's two halves, as rules of their own.

After a strong paragraph, Gap is nearly a constant less `sim`. Only if Gap predicts stops better
than either half is there evidence that readers compare paragraphs.
"""

from replay.stopping.rule import Rule

SIM = Rule(
    "sim",
    lambda fixations: fixations["sim"],
    label="this paragraph's similarity",
    evidence_label="this paragraph's similarity to the goal",
    step=0.1,
    typical=0.2,
    usual_effect=-1.5,
)
PRIOR_SIM = Rule(
    "prior_sim",
    lambda fixations: fixations["prior_sim"],
    label="the previous paragraph's similarity",
    evidence_label="the previous paragraph's similarity to the goal",
    step=0.1,
    typical=0.5,
    usual_effect=1.5,
)
