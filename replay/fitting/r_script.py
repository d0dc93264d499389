"""A script with which a reviewer can repeat the hazard model in R, from stops.csv."""

import numpy as np

from replay.fitting import stop_rows
from replay.fitting.comparison import BASELINE, Comparison
from replay.fitting.hazard_model import NEGLIGIBLE
from replay.version import __version__

_SCRIPT = """\
# The hazard model of Replay {version}, repeated with lme4. In this folder, run: Rscript stops.R
# Each rule's evidence is added alone, with its random slopes, to a baseline that knows how much
# has been read. Evidence and controls are taken by their columns' numbers, whatever their names.
library(lme4)
library(splines)

rows <- read.csv("stops.csv", check.names = FALSE, encoding = "UTF-8", na.strings = ""{classes})
amount <- with(rows, cbind(
{splines}
))
amount <- cbind(amount, as.matrix(rows[c({controls})]))  # any controls
# The splines overlap, so glmer is given uncorrelated columns that span the same curves.
parts <- qr(scale(amount, scale = FALSE))
amount <- qr.Q(parts)[, seq_len(parts$rank), drop = FALSE] * sqrt(nrow(rows))

# Replay's estimates, in log odds for one unit, to compare with.
columns <- c({columns})
replay <- data.frame(
  rule = names(rows)[columns],
  replay_estimate = c({estimates}),
  replay_se = c({errors})
)

effect <- function(column) {{
  unit <- sd(rows[[column]])
  data <- rows[c({used})]
  data$amount <- amount
  data$evidence <- (rows[[column]] - mean(rows[[column]])) / unit
{model}
  found <- coef(summary(model))["evidence", ]
  data.frame(estimate = found[[1]] / unit, se = found[[2]] / unit, df = df,
             p = 2 * pt(-abs(found[[1]] / found[[2]]), df))
}}
effects <- cbind(replay, do.call(rbind, lapply(columns, effect)))
effects$p_holm <- p.adjust(effects$p, "holm")
options(width = 200)
print(effects, digits = 4, row.names = FALSE)
"""
_MIXED = """\
  model <- glmer(stop ~ amount + evidence + {random},
                 data, binomial, control = glmerControl("bobyqa", optCtrl = list(maxfun = 1e5)))
  # Student's t loses freedom to each slope that is a real part of the effect's variance.
  slopes <- subset(as.data.frame(VarCorr(model)), var1 == "evidence")
  levels <- ngrps(model)[sub("[.][0-9]+$", "", slopes$grp)]
  variance <- vcov(model)["evidence", "evidence"]
  own <- slopes$vcov / levels
  spread <- (own + max(variance - sum(own), 0))^2 / (levels - 1)
  df <- max(variance^2 / sum(spread[own > {negligible} * variance]), 1)"""
_PLAIN = """\
  model <- glm(stop ~ amount + evidence, binomial, data)
  df <- Inf"""


def script(compared: Comparison) -> str | None:
    """The text of stops.R; None where no effect was estimated."""
    effects = {name: test.effect for name, test in compared.tests.items() if test.effect.bounded}
    if not effects:
        return None
    rows, first = compared.rows, next(iter(effects))
    splines = [
        f"  ns({amount}, knots = c({_numbers(knots[1:-1])}), "
        f"Boundary.knots = c({_numbers(knots[[0, -1]])}))"
        for amount, knots in compared.models[BASELINE].baseline.knots.items()
    ]
    intercepts, slopes = (compared.models[first].random_sds(rule) for rule in (None, first))
    terms = [f"(1 | {name})" for name in intercepts] + [f"(0 + evidence | {n})" for n in slopes]
    factors = list(intercepts | slopes)
    classes = ", ".join(f'{name} = "factor"' for name in factors)
    return _SCRIPT.format(
        version=__version__,
        classes=classes and f",\n                 colClasses = c({classes})",
        splines=",\n".join(splines),
        controls=_numbers([stop_rows.column_number(rows, name) for name in rows.controls]),
        columns=_numbers([stop_rows.column_number(rows, name) for name in effects]),
        estimates=_numbers([effect.estimate for effect in effects.values()]),
        errors=_numbers([effect.se for effect in effects.values()]),
        used=", ".join(f'"{name}"' for name in ("stop", *factors)),
        model=_MIXED.format(random=" + ".join(terms), negligible=NEGLIGIBLE) if terms else _PLAIN,
    )


def _numbers(values: object) -> str:
    return ", ".join(f"{value:.7g}" for value in np.asarray(values))
