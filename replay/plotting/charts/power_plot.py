"""Power against the number of participants."""

from replay.plotting.canvas.chart import Axis
from replay.plotting.canvas.plot import Plot, Series
from replay.simulation.planning import MOST_PARTICIPANTS, Plan


def power_plot(plan: Plan) -> Plot:
    needed, wanted = plan.participants, plan.options.power
    widest = min(max(2 * (needed or MOST_PARTICIPANTS), 12), MOST_PARTICIPANTS)
    curve = plan.curve[plan.curve["participants"] <= widest]
    participants, power = curve["participants"].to_numpy(), curve["power"].to_numpy()
    series = [
        Series(f"{wanted:.0%} wanted", "straight", 0, wanted, "muted", (4, 2), width=1),
        Series("Power", "line", participants, power, width=2, listed=False),
    ]
    if needed:
        at = participants == needed
        series.append(
            Series(f"{needed} participants", "dots", participants[at], power[at], "model")
        )
    x, y = (
        Axis("Participants", 0, widest, whole=True),
        Axis("Chance of finding the rule", 0, 1.03),
    )
    about = "Power is the chance that a study of that size credits the rule, if readers follow it."
    return Plot("Power", x, y, series, notes=[f"For {plan.effect_text}"], about=about)
