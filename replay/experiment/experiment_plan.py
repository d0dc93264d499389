"""The plan of an experiment: its texts, layout and instructions, which both runners read."""

import hashlib
from collections.abc import Mapping
from itertools import islice

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from replay.errors import InputError
from replay.experiment import instructions
from replay.experiment.experiment_options import ExperimentOptions
from replay.formats import goal_texts
from replay.formats.goal_texts import Texts
from replay.phrases import counted
from replay.semantics import splitting, tokens
from replay.study.settings import Settings

VERSION = 1
MOST_PARAGRAPHS = 5000
PRACTICE = "practice"
_COLUMN = {"pairs": 26.5, "single": 42.5}  # font sizes: 44 and 70 Latin characters
_LATIN_WIDTH = 0.6  # of a character of Liberation Mono, in font sizes
_TALLEST = 1300  # pixels of text, which only the largest monitors have room for


class Word(Struct, frozen=True, array_like=True):
    """One word of a paragraph to be shown, with its spacing from the word before."""

    text: str
    space_before: bool
    # Character widths from the centre of the word before it, as `reading/layout.py` counts them.
    distance: float


class PlannedParagraph(Struct, frozen=True):
    name: str
    right_to_left: bool
    words: list[Word]


class Goal(Struct, frozen=True):
    name: str
    text: str
    paragraphs: list[PlannedParagraph]


class ScreenLayout(Struct, frozen=True):
    """The sizes of a screen's text, in font sizes, so that both runners show the same screen."""

    column: float  # a paragraph's width
    width: float = 58
    pitch: float = 2.2


class ExperimentPlan(Struct, frozen=True):
    """Everything that the browser's page or the PsychoPy script needs to run an experiment."""

    version: int
    design: str  # a checksum of the procedure and texts, under which a browser keeps its logs
    procedure: str
    font_size: int  # pixels, in the browser
    layout: ScreenLayout
    window: tuple[float, float]  # characters behind the pointer and ahead of it
    instructions: dict[str, str]
    practice: list[Goal]
    goals: list[Goal]
    participant: str = ""  # where the page is for one person, who is then asked for no code


def make(
    texts: Texts,
    practice: Texts,
    said: dict[str, str],
    options: ExperimentOptions,
    vocabulary: Mapping[str, int],
) -> ExperimentPlan:
    """The plan for these texts. `said` is the instructions, and `vocabulary` splits Chinese and
    Japanese into words."""
    if not texts:
        raise InputError("There are no texts. Write a goal on one line, and paragraphs below it.")
    if sum(map(len, texts.values())) > MOST_PARAGRAPHS:
        raise InputError(f"That is over {MOST_PARAGRAPHS:,} paragraphs, which is the limit.")
    goals, practice_goals = _goals(texts, "g", vocabulary), _goals(practice, PRACTICE, vocabulary)
    layout, settings = ScreenLayout(_COLUMN[options.procedure]), Settings()
    for goal in (*goals, *practice_goals):
        _check(goal, options, layout)
    design = msgspec.json.encode((options.procedure, goals, practice_goals))
    return ExperimentPlan(
        VERSION,
        hashlib.sha256(design).hexdigest()[:12],
        options.procedure,
        options.font_size,
        layout,
        (settings.window_left, settings.window_right),
        {heading: text for heading, text in said.items() if heading != PRACTICE},
        practice_goals,
        goals,
    )


def for_trying(participant: str) -> ExperimentPlan:
    """The plan for "Try It Yourself": four screens of the example's model-written texts, for one
    person and with no practice."""
    # Of each goal's seven paragraphs: two that are related, so that one of them is on every screen.
    texts = {goal: [*some[:2], some[-1]] for goal, some in islice(goal_texts.example().items(), 2)}
    said = instructions.read() | {"saved": "Now go back to Replay, to see your reading replayed."}
    return replace(make(texts, {}, said, ExperimentOptions(), {}), participant=participant)


def is_split_into_characters(plan: ExperimentPlan) -> bool:
    """Whether the plan has Chinese or Japanese, nearly all of it in words of one character."""
    words = (word.text for goal in plan.goals for one in goal.paragraphs for word in one.words)
    lengths = [len(tokens.key(word)) for word in words if tokens.unspaced(word)]
    return lengths.count(1) > 0.9 * len(lengths)


def _goals(texts: Texts, prefix: str, vocabulary: Mapping[str, int]) -> list[Goal]:
    goals = []
    for number, (goal, paragraphs) in enumerate(texts.items(), 1):
        name = f"{prefix}{number:02}"
        made = [_paragraph(f"{name}p{n}", text, vocabulary) for n, text in enumerate(paragraphs, 1)]
        goals.append(Goal(name, " ".join(goal.split()), made))
    return goals


def _paragraph(name: str, text: str, vocabulary: Mapping[str, int]) -> PlannedParagraph:
    words: list[Word] = []
    for word, space_before in splitting.split(text, vocabulary):
        before = words[-1].text if words else word
        spaced = not (tokens.unspaced(word) or tokens.unspaced(before))
        distance = (tokens.length(word) + tokens.length(before)) / 2 + spaced
        words.append(Word(word, space_before, distance))
    return PlannedParagraph(
        name, tokens.mostly(tokens.right_to_left, [w.text for w in words]), words
    )


def _check(goal: Goal, options: ExperimentOptions, layout: ScreenLayout) -> None:
    """Refuses a goal that no participant could be shown."""
    if len(goal.paragraphs) < (2 if options.procedure == "pairs" else 1):
        raise InputError(
            f"The goal “{goal.text}” has {counted(len(goal.paragraphs), 'paragraph')}. Give it "
            "two or more to choose between, or show one a screen (--procedure single)."
        )
    for number, paragraph in enumerate(goal.paragraphs, 1):
        where = f"Paragraph {number} of the goal “{goal.text}”"
        widths = [_width(word.text) for word in paragraph.words]
        if max(widths) > layout.column:
            longest = paragraph.words[widths.index(max(widths))].text
            raise InputError(
                f"{where} has a word longer than a line: “{longest[:60]}”. Put spaces in it."
            )
        spaces = sum(word.space_before for word in paragraph.words) * _LATIN_WIDTH
        lines = (sum(widths) + spaces) / layout.column
        if lines * layout.pitch * options.font_size > _TALLEST:
            raise InputError(
                f"{where} takes about {lines:.0f} lines, which fit no screen. Shorten it, or "
                "choose a smaller font (--font-size)."
            )


def _width(word: str) -> float:
    """About how wide the word is, in font sizes."""
    return tokens.length(word) * (1 if tokens.unspaced(word) else _LATIN_WIDTH)
