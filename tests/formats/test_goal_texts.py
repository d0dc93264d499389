import pytest
from hypothesis import given
from hypothesis import strategies as st

import replay
from replay.formats import goal_texts

EXAMPLE = {goal: some[:3] for goal, some in list(goal_texts.example().items())[:3]}


@given(st.lists(st.sampled_from(["\n", "\n\n", "\r\n \r\n\r\n"]), min_size=9, max_size=9))
def test_blank_lines_between_paragraphs_change_nothing(breaks):
    gaps = iter(breaks)
    blocks = (goal + "".join(next(gaps) + one for one in some) for goal, some in EXAMPLE.items())
    assert goal_texts.parse("\n\n".join(blocks)) == EXAMPLE


@pytest.mark.parametrize(
    "goals", [("Find the snow.", "Find the tax."), ("Where is snow?", "Who pays?")]
)
def test_goals_may_be_sentences_or_questions(goals):
    text = "\n\n".join(f"{goal}\nOne.\nTwo." for goal in goals)
    assert goal_texts.parse(text) == {goal: ["One.", "Two."] for goal in goals}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("snow\nIt is cold.\n\ntaxes\n\nskiing\nIt is fun.", "line 4: the goal “taxes” has no"),
        ("snow\nIt is cold.\n\nIce is hard.\nSo is rock.", "line 4: this could be a goal or a"),
        ("Find snow.\nIt is cold.\n\nIce is hard.", "line 4: this could be a goal or a"),
    ],
)
def test_nothing_is_dropped_unsaid(text, message):
    with pytest.raises(replay.InputError, match=message):
        goal_texts.parse(text)
