"""The choices that a simulation takes."""

from itertools import chain
from typing import Annotated

from msgspec import Meta

from replay.options import Options, about
from replay.stopping.registry import RULES

_OF_ANY_RULE = "rank", "window_left", "window_right"
_OWN_SETTINGS = {
    name: [setting for setting in rule.settings[1] if setting != "paragraph_events"]
    for name, rule in RULES.items()
    if rule.stop and rule.settings
}
READER_SETTINGS = tuple(dict.fromkeys(chain(_OF_ANY_RULE, *_OWN_SETTINGS.values())))


class SimulateOptions(Options, frozen=True):
    participants: Annotated[
        int, Meta(ge=1, le=1000), about("Participants", "how many; the paper had 22")
    ] = 4
    seed: Annotated[int, Meta(ge=0), about("Seed", "the defaults give the example study")] = 11
    rule: Annotated[str, about("Rule", "what the readers stop by", [*_OWN_SETTINGS, "rank"])] = (
        "gap"
    )

    @property
    def unused_settings(self) -> list[str]:
        """Those of the other rules."""
        used = {*_OF_ANY_RULE, *_OWN_SETTINGS.get(self.rule, ())}
        return [name for name in READER_SETTINGS if name not in used]
