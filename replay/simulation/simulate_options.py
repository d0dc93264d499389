"""The choices that simulating and planning take."""

from itertools import chain
from typing import Annotated, Literal

from msgspec import Meta

from replay.errors import InputError
from replay.fitting.fit_options import Condition
from replay.options import Options, about, exact
from replay.stopping.registry import RULES
from replay.stopping.rule import Rule

AMOUNTS = ("rank", "words")  # rules that take no notice of what the text says
_OF_ANY_RULE = "rank", "window_left", "window_right"
_OF_THRESHOLDS = {name: rule.stop.settings for name, rule in RULES.items() if rule.stop}
_OF_EVIDENCE = {name: rule.depends_on for name, rule in RULES.items()}
_LARGEST_EFFECT = 1000
_OF_CHANCES = tuple(dict.fromkeys(chain(_OF_ANY_RULE, *_OF_EVIDENCE.values(), ["space"])))
PLAN_SETTINGS = (*_OF_CHANCES, "glance", "finish_share")
READER_SETTINGS = tuple(dict.fromkeys(chain(_OF_CHANCES, *_OF_THRESHOLDS.values())))
_SLOPES = "participant_slope_sd", "goal_slope_sd"
_USUAL_SLOPE_SDS = 1, 0.5  # times the effect
LogOddsSD = Annotated[float, Meta(ge=0, le=5)]
Chance = Annotated[float, Meta(ge=0, le=1)]
ParticipantSlope = Annotated[
    str,
    about(
        "Participants' slope SD",
        "how much participants differ in the effect; usual is as much as the effect itself",
        python="float | str",
    ),
]
GoalSlope = Annotated[
    str,
    about(
        "Goals' slope SD",
        "how much goals differ in the effect; usual is half as much as the effect itself",
        python="float | str",
    ),
]
Lost = Annotated[
    float, Meta(ge=0, le=0.9), about("Lost trials", "the share of trials that is lost")
]


class ReaderOptions(Options, frozen=True):
    """The defaults are as noisy as López-Orozco's readers."""

    # In Python it can also be a `Rule` of the user's.
    rule: Annotated[
        str,
        about("Rule", "what the readers stop by", [*RULES, *AMOUNTS], "str | Rule", (Rule,)),
    ] = "gap"
    texts: Annotated[
        str,
        about(
            "Texts",
            "a file of your own goals and paragraphs, as for `replay space design`",
            python="FilePath",
        ),
    ] = ""
    effect: Annotated[
        str,
        about(
            "Effect",
            "log odds of stopping for one unit of the rule's evidence; usual is 1.5 for Gap",
            python="float | str",
        ),
    ] = "usual"
    participant_sd: Annotated[
        LogOddsSD,
        about("Participants' SD", "how much participants differ, in log odds of stopping"),
    ] = 0.4
    paragraph_sd: Annotated[
        LogOddsSD, about("Paragraphs' SD", "how much paragraphs differ, in log odds of stopping")
    ] = 0.2
    typical_stop: Annotated[
        float, Meta(ge=3, le=1000), about("Typical stop", "the rank near which readers stop")
    ] = 15.0
    goals: Annotated[
        int, Meta(ge=0, le=1000), about("Goals", "how many each participant reads; 0 is all")
    ] = 0
    participant_slope_sd: ParticipantSlope = "0"
    goal_slope_sd: GoalSlope = "0"
    lost: Lost = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("effect", *_SLOPES):
            least = -_LARGEST_EFFECT if name == "effect" else 0
            given = getattr(self, name)
            if given != "usual" and not least <= exact(given) <= _LARGEST_EFFECT:
                raise InputError(f"{name}: it must lie between {least} and {_LARGEST_EFFECT}.")
        if (rule := self.own_rule) and self.effect == "usual":
            raise InputError(
                f"effect: give it for {rule.label}, in log odds of stopping for one unit."
            )

    @property
    def own_rule(self) -> Rule | None:
        """The user's own rule, if the readers follow one."""
        rule: object = self.rule
        return rule if isinstance(rule, Rule) else None

    @property
    def followed(self) -> Rule | None:
        """The readers' rule; None for readers who take no notice of what the text says."""
        return self.own_rule or RULES.get(self.rule)

    @property
    def rule_name(self) -> str:
        return self.own_rule.name if self.own_rule else self.rule

    @property
    def log_odds_per_unit(self) -> float:
        if not (rule := self.followed):
            return 0.0
        return rule.usual_effect if self.effect == "usual" else float(exact(self.effect))

    @property
    def slope_sds(self) -> tuple[float, float]:
        """The effect's SD between participants and between goals, in log odds for one unit."""
        by_reader, by_goal = (
            times * abs(self.log_odds_per_unit) if given == "usual" else float(exact(given))
            for given, times in zip(
                (getattr(self, n) for n in _SLOPES), _USUAL_SLOPE_SDS, strict=True
            )
        )
        return by_reader, by_goal

    @property
    def used_settings(self) -> set[str]:
        depends_on = _OF_CHANCES if self.own_rule else _OF_EVIDENCE.get(self.rule, ())
        return {*_OF_ANY_RULE, *depends_on} - {"space"} | ({"space"} if self.texts else set())

    @property
    def unused(self) -> list[str]:
        """The options and settings that could change nothing for these readers."""
        settings = [name for name in READER_SETTINGS if name not in self.used_settings]
        return settings if self.followed else [*settings, "effect", *_SLOPES]

    @property
    def description(self) -> str:
        texts = "your texts" if self.texts else "the bundled texts"
        return f"readers of {texts} who stop by “{self.rule_name}”"


class SimulateOptions(ReaderOptions, frozen=True):
    participants: Annotated[
        int, Meta(ge=1, le=1000), about("Participants", "how many; the paper had 22")
    ] = 4
    seed: Annotated[int, Meta(ge=0), about("Seed", "the defaults give the example study")] = 11
    noise: Annotated[
        Literal["tidy", "paper"],
        about(
            "Noise",
            "tidy readers keep within two ranks of their threshold; paper is as noisy as people",
        ),
    ] = "tidy"
    glancing: Annotated[
        Chance,
        about(
            "Glancing",
            "the chance of a glance at the other paragraph after a fixation with a Gap over 0.45; "
            "it is a sixth of that after any other",
        ),
    ] = 0.0
    peeking: Annotated[
        Chance,
        about(
            "Peeking",
            "the chance of a peek at the last word before leaving a strong paragraph; it is a "
            "fifth of that for any other",
        ),
    ] = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.noise == "tidy" and self.rule not in (*_OF_THRESHOLDS, "rank"):
            raise InputError(
                f"The rule “{self.rule_name}” has no threshold to keep. Set the noise to “paper”."
            )

    @property
    def used_settings(self) -> set[str]:
        of_threshold = _OF_THRESHOLDS.get(self.rule, ()) if self.noise == "tidy" else ()
        return super().used_settings | set(of_threshold)

    @property
    def unused(self) -> list[str]:
        if self.noise == "paper":
            return super().unused
        of_chance = "effect", "participant_sd", "paragraph_sd", *_SLOPES
        return [*super().unused, *of_chance, *([] if self.rule == "rank" else ["typical_stop"])]

    @property
    def description(self) -> str:
        return f"{super().description}, with the noise “{self.noise}”"


class PlanOptions(ReaderOptions, frozen=True):
    power: Annotated[
        float,
        Meta(ge=0.5, le=0.99),
        about("Power", "the chance wanted that the true rule is the supported one"),
    ] = 0.9
    condition: Condition = "strong"
    seed: Annotated[int, Meta(ge=0), about("Seed", "for the simulated readers")] = 0
    participant_slope_sd: ParticipantSlope = "usual"
    goal_slope_sd: GoalSlope = "usual"
    lost: Lost = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (rule := self.followed):
            raise InputError(
                f"rule: “{self.rule}” has no effect to find. Choose from: {', '.join(RULES)}."
            )
        if not self.log_odds_per_unit or self.log_odds_per_unit * rule.sign < 0:
            side = ("other than", "above", "below")[rule.sign]
            raise InputError(f"effect: this rule is credited only for one {side} 0.")
