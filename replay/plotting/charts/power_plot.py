"""Power against the number of participants, for several numbers of goals."""

import numpy as np

from replay.phrases import counted
from replay.plotting.canvas.chart import Axis
from replay.plotting.canvas.plot import Plot, Series
from replay.simulation.planning import MOST_PARTICIPANTS, Plan

_OTHER_DASHES = (1.5, 2), (5, 2), (6, 2, 1.5, 2)


def power_plot(plan: Plan) -> Plot:
    needed, wanted = plan.participants, plan.options.power
    widest = min(max(2 * (needed or MOST_PARTICIPANTS), 12), MOST_PARTICIPANTS)
    series = [Series("Wanted", "straight", 0, wanted, "faint", width=1, listed=False)]
    dashes = iter(_OTHER_DASHES)
    for goals, whole in plan.curves.items():
        curve = whole[whole["participants"] <= widest]
        name, points = counted(goals, "goal"), curve[["participants", "power"]].to_numpy().T
        if goals == plan.goals:
            series.append(Series(name, "line", points[0], points[1], width=2))
        else:
            series.append(
                Series(name, "line", points[0], points[1], "muted", next(dashes), width=1)
            )
    if needed:
        power = plan.curve["power"][plan.curve["participants"] == needed].to_numpy()
        name = f"{needed} participants reach {wanted:.0%}"
        series.append(Series(name, "dots", np.array([needed]), power, "model"))
    x, y = Axis("Participants", 0, widest, whole=True), Axis("Chance of naming the rule", 0, 1.03)
    about = "Power is the chance that a study of that size names the rule, if readers follow it."
    return Plot("Power", x, y, series, notes=[f"For {plan.effect_text}"], about=about)
