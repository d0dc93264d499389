"""What the window calls an option, its unit and its values: words first, a paper's symbol second.

An option that is not listed here keeps the title and the description of its record.
"""

import re

from replay.options import Field
from replay.plotting.charts import labels
from replay.reading.measures import MEASURES
from replay.stopping.registry import RULES


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


CONDITIONS = {name: capital(words) for name, words in labels.CONDITIONS.items()}
AUTOMATIC = "Automatic"

_LABELS = {
    "a": "Prior successes, a",
    "b": "Prior failures, b",
    "pi": "Threshold, π",
    "window_left": "Behind the eyes",
    "window_right": "Ahead of the eyes",
    "paragraph_events": "Paragraphs by",
    "boxes": "Word in its box",
    "reach_vertical": "Reach up, down",
    "fold_in": "Combining words",
    "participant_sd": "Participants differ by",
    "paragraph_sd": "Paragraphs differ by",
    "participant_slope_sd": "Effect, by reader",
    "goal_slope_sd": "Effect, by goal",
    "fps": "Frame rate",
}
_UNITS = {
    **dict.fromkeys(("window_left", "window_right"), "characters"),
    **dict.fromkeys(("reach_vertical", "reach_sideways"), "lines"),
    **dict.fromkeys(("strong", "weak", "success"), "similarity"),
    **dict.fromkeys(("participant_sd", "paragraph_sd"), "log odds (SD)"),
    **dict.fromkeys(("participant_slope_sd", "goal_slope_sd"), "log odds (SD)"),
    **dict.fromkeys(("glancing", "peeking", "lost"), "probability"),
    "goals": "(0 is all)",
    **dict.fromkeys(("shortest", "longest"), "ms"),
    **dict.fromkeys(("merge_within", "screen_size", "split_x", "split_y"), "px"),
    **dict.fromkeys(("pi", "power"), "probability"),
    **dict.fromkeys(("glance", "ending_fixations"), "fixations"),
    **dict.fromkeys(("finish_share", "ending_share"), "of the words"),
    "height_mm": "mm (0 is automatic)",
    "a": "events",
    "b": "events",
    "slope": "Gap per rank",
    "intercept": "Gap",
    "effect": "log odds",
    "typical_stop": "ranks",
    "saccade_threshold": "× noise",
    "speed": "× real time",
    "fps": "per second",
}
_EXPLANATIONS = {
    "a": "How many successes (words related to the goal) the searcher assumes before reading. "
    "More of them make it more hopeful, and slower to quit",
    "b": "How many failures (unrelated words) the searcher assumes before reading",
    "pi": "The searcher quits once it expects the next word to be a success with no more than "
    "this probability",
    "slope": "How much the stopping line (Gap₀) changes with each further rank. The model stops "
    "once the Gap is above that line",
    "intercept": "The height of the stopping line (Gap₀) before the first fixation",
    "strong": "The previous paragraph counts as strongly related if its similarity to the "
    "goal is above this",
    "weak": "The previous paragraph counts as weakly related if its similarity to the "
    "goal is below this",
    "success": "A word is a success for the searcher from this similarity (cosine) to the goal",
    "lines": "How a fixation gets its line: by correcting the tracker's vertical drift, or by "
    "taking the nearest line as recorded",
    "space": "The word vectors from which similarity is worked out. Automatic is the bundled "
    "space that knows the study's words",
    "condition": "Which first visits to use, by how related to the goal the paragraph read "
    "before them was",
}
_VALUES = {
    "condition": CONDITIONS | {"all": "In any condition"},
    "lines": {"auto": "Correct the drift", "nearest": "Nearest line"},
    "boxes": {"space-before": "After its space", "space-after": "Before its space"},
    "paragraph_events": {"sim": "Similarity", "relevance": "Given relevance"},
    "crop": {"text": "The text", "paragraph": "The paragraph", "screen": "The whole screen"},
    "measure": {name: measure.label for name, measure in MEASURES.items()},
    "rule": {name: rule.label for name, rule in RULES.items()}
    | {"rank": "The number of fixations", "words": "The number of words"},
    "noise": {"tidy": "Tidy", "paper": "As noisy as people"},
    "fold_in": {"centred": "Unrelated text scores 0", "textbook": "Textbook LSA"},
    "units": {
        "fractions": "Fractions of the screen",
        "centred": "Pixels from the centre",
        "height": "Screen heights (PsychoPy)",
        "norm": "−1 to 1 (PsychoPy)",
    },
    "time_unit": {"ms": "Milliseconds", "s": "Seconds", "us": "Microseconds"},
    "paragraphs": {"one": "One for each screen", "lines": "One for each line"},
}
_UNIT_IN_TITLE = re.compile(r"(.*) \((mm|ms|px|dpi)\)")


def label(field: Field) -> str:
    found = _UNIT_IN_TITLE.fullmatch(field.title)
    return _LABELS.get(field.name, found[1] if found else field.title)


def unit(field: Field) -> str:
    """Empty for a count, or for what is not a number."""
    found = _UNIT_IN_TITLE.fullmatch(field.title)
    return _UNITS.get(field.name, found[2] if found else "")


def explanation(field: Field) -> str:
    # A switch that is on is described by what its flag does: turning it off.
    usual = f"Untick to {field.description}" if field.default is True else field.description
    return f"{capital(_EXPLANATIONS.get(field.name, usual))}.\n\nIn commands: {field.flag}"


def choices(field: Field) -> dict[str, str]:
    """The words for each of its values, the default first."""
    named = {"auto": AUTOMATIC} | _VALUES.get(field.name, {})
    values = sorted(field.choices, key=lambda value: value != field.default)
    return {value: capital(named.get(value) or re.sub("[_-]", " ", value)) for value in values}
