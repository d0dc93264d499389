"""A script with which a reviewer can repeat the hazard model in R, from stops.csv."""

import json

import numpy as np

from replay.fitting.comparison import BASELINE, Comparison
from replay.version import __version__

_SCRIPT = """\
# The hazard model of Replay {version}, repeated with lme4. In this folder, run: Rscript stops.R
# Each rule's evidence is added alone to a baseline that knows how much has been read.
library(lme4)
library(splines)

rows <- read.csv("stops.csv", check.names = FALSE, encoding = "UTF-8", na.strings = "",
                 colClasses = c(participant = "factor", paragraph = "factor"))
amount <- with(rows, cbind(
{splines}
))
# The splines overlap, so glmer is given uncorrelated columns that span the same curves.
parts <- qr(scale(amount, scale = FALSE))
rows$amount <- qr.Q(parts)[, seq_len(parts$rank), drop = FALSE] * sqrt(nrow(rows))

# Replay's estimates, in log odds for one unit, to compare with.
replay <- data.frame(
  rule = c({rules}),
  replay_estimate = c({estimates}),
  replay_se = c({errors})
)

effect <- function(rule) {{
  unit <- sd(rows[[rule]])
  rows$evidence <- (rows[[rule]] - mean(rows[[rule]])) / unit
  model <- {call}
  found <- coef(summary(model))["evidence", ]
  data.frame(estimate = found[[1]] / unit, se = found[[2]] / unit, p = found[[4]])
}}
effects <- cbind(replay, do.call(rbind, lapply(replay$rule, effect)))
effects$p_holm <- p.adjust(effects$p, "holm")
print(effects, digits = 4, row.names = FALSE)
"""
_MIXED = """glmer(stop ~ amount + evidence + {}, rows, binomial,
                 control = glmerControl("bobyqa", optCtrl = list(maxfun = 1e5)))"""


def script(compared: Comparison) -> str | None:
    """None where no effect was estimated."""
    effects = {name: test.effect for name, test in compared.tests.items() if test.effect.bounded}
    if not effects:
        return None
    baseline = compared.models[BASELINE]
    splines = [
        f"  ns({amount}, knots = c({_numbers(knots[1:-1])}), "
        f"Boundary.knots = c({_numbers(knots[[0, -1]])}))"
        for amount, knots in baseline.baseline.knots.items()
    ]
    levels = zip(("participant", "paragraph"), baseline.observations().levels, strict=True)
    random = " + ".join(f"(1 | {name})" for name, count in levels if count > 1)
    return _SCRIPT.format(
        version=__version__,
        splines=",\n".join(splines),
        # JSON's escapes are R's too, so a column's name stays a name.
        rules=", ".join(json.dumps(name) for name in effects),
        estimates=_numbers([effect.estimate for effect in effects.values()]),
        errors=_numbers([effect.se for effect in effects.values()]),
        call=_MIXED.format(random) if random else "glm(stop ~ amount + evidence, binomial, rows)",
    )


def _numbers(values: object) -> str:
    return ", ".join(f"{value:.7g}" for value in np.asarray(values))
