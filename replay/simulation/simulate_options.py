"""The choices that simulating and planning take."""

from itertools import chain
from typing import Annotated, Literal

from msgspec import Meta

from replay.errors import InputError
from replay.fitting.fit_options import Condition
from replay.options import Options, about, exact
from replay.stopping.registry import EVIDENCE, RULES

AMOUNTS = ("rank", "words")  # rules that take no notice of what the text says
_OF_ANY_RULE = "rank", "window_left", "window_right"
_OF_THRESHOLDS = {name: rule.stop.settings for name, rule in RULES.items() if rule.stop}
_OF_EVIDENCE = {name: evidence.settings for name, evidence in EVIDENCE.items()}
_LARGEST_EFFECT = 1000
PLAN_SETTINGS = tuple(dict.fromkeys(chain(_OF_ANY_RULE, *_OF_EVIDENCE.values(), ["space"])))
READER_SETTINGS = tuple(dict.fromkeys(chain(PLAN_SETTINGS, *_OF_THRESHOLDS.values())))
LogOddsSD = Annotated[float, Meta(ge=0, le=5)]


class ReaderOptions(Options, frozen=True):
    """The defaults are as noisy as López-Orozco's readers."""

    rule: Annotated[str, about("Rule", "what the readers stop by", [*EVIDENCE, *AMOUNTS])] = "gap"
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

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.effect != "usual" and abs(exact(self.effect)) > _LARGEST_EFFECT:
            raise InputError(f"effect: it must lie within ±{_LARGEST_EFFECT}.")

    @property
    def log_odds_per_unit(self) -> float:
        if self.rule not in EVIDENCE:
            return 0.0
        return (
            EVIDENCE[self.rule].usual_effect
            if self.effect == "usual"
            else float(exact(self.effect))
        )

    @property
    def used_settings(self) -> set[str]:
        return {*_OF_ANY_RULE, *_OF_EVIDENCE.get(self.rule, ()), *(["space"] if self.texts else [])}

    @property
    def unused(self) -> list[str]:
        """The options and settings that could change nothing for these readers."""
        settings = [name for name in READER_SETTINGS if name not in self.used_settings]
        return settings if self.rule in EVIDENCE else [*settings, "effect"]

    @property
    def description(self) -> str:
        texts = "your texts" if self.texts else "the bundled texts"
        return f"readers of {texts} who stop by “{self.rule}”"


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

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.noise == "tidy" and self.rule not in (*_OF_THRESHOLDS, "rank"):
            raise InputError(
                f"The rule “{self.rule}” has no threshold to keep to. Set the noise to “paper”."
            )

    @property
    def used_settings(self) -> set[str]:
        of_threshold = _OF_THRESHOLDS.get(self.rule, ()) if self.noise == "tidy" else ()
        return super().used_settings | set(of_threshold)

    @property
    def unused(self) -> list[str]:
        if self.noise == "paper":
            return super().unused
        of_chance = "effect", "participant_sd", "paragraph_sd"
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

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rule not in EVIDENCE:
            raise InputError(
                f"rule: “{self.rule}” has no effect to find. Choose from: {', '.join(EVIDENCE)}."
            )
        if self.log_odds_per_unit * (sign := EVIDENCE[self.rule].sign) <= 0:
            raise InputError(
                f"effect: this rule is credited only for one {'above' if sign > 0 else 'below'} 0."
            )
