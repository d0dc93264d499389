"""A recording is a timeline: areas, pictures and variables hold from when they were sent."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import replay

TEXT, QUESTION = "otters build river dens", "which animal digs here"


def rows(text, before="", top=100):
    return [
        f"{before}RECTANGLE {n} {100 * n} {top} {100 * n + 100} {top + 30} {word}"
        for n, word in enumerate(text.split(), 1)
    ]


def areas(time, text, top=100):
    return [(time, f"MSG {time} {row}") for row in rows(text, "!V IAREA ", top)]


def say(time, text):
    return [(time, f"MSG {time} {text}")]


def look(*starts, duration=200):
    """The tracker writes a fixation when it ends."""
    return [
        (t + duration - 0.5, f"EFIX R {t} {t + duration - 1} {duration} {150 + t % 300} 110 900")
        for t in starts
    ]


def block(start, end):
    return [(start, f"START {start} RIGHT EVENTS"), (end, f"END {end}")]


def asc(*parts):
    events = sorted((event for part in parts for event in part), key=lambda event: event[0])
    return "".join(f"{line}\n" for _, line in events)


def seen(study):
    """Each screen's first word, with the starts of its fixations."""
    first = study.words.groupby("screen")["word"].first()
    screens = study.fixations.groupby("screen", sort=False)["start"]
    return [(first[name], starts.tolist()) for name, starts in screens]


TRIAL = say(0, "TRIALID 1")
TWO = [("otters", [1000, 1300]), ("which", [3000, 3300])]


@pytest.mark.parametrize(
    "parts",
    [
        [block(900, 4000), areas(950, TEXT), areas(2900, QUESTION)],
        [block(900, 4000), areas(950, TEXT), areas(2900, QUESTION, top=500)],
        [block(900, 2000), block(2900, 4000), areas(800, TEXT), areas(2500, QUESTION)],
        [block(900, 2000), block(2900, 4000), areas(1050, TEXT), areas(3050, QUESTION)],
        [block(900, 2000), block(2900, 4000), areas(2100, TEXT), areas(4100, QUESTION)],
    ],
    ids=["one block", "elsewhere", "sent before", "sent just after the start", "sent afterwards"],
)
def test_a_new_display_is_a_new_screen_of_the_trial(imported, parts):
    study, _ = imported({"a.asc": asc(TRIAL, look(1000, 1300, 3000, 3300), *parts)})
    assert seen(study) == TWO
    assert set(study.fixations["trial"]) == {"1"}


@pytest.mark.parametrize(
    "lines",
    [
        rows(TEXT, "0 ") + rows(QUESTION, "-2000 "),
        rows(TEXT, "0 -2000 ") + rows(QUESTION, "-2000 -4000 ", top=500),
        rows(TEXT, "0 2000 ") + rows(QUESTION, "2000 4000 "),
    ],
    ids=["starts", "starts and ends", "counted forwards"],
)
def test_the_rows_of_an_area_file_have_their_own_times(imported, lines):
    text = asc(TRIAL, say(900, "!V IAREA FILE t.ias"), look(1000, 1300, 3000, 3300))
    assert seen(imported({"a.asc": text, "t.ias": "\n".join(lines)})[0]) == TWO


def test_areas_sent_before_the_trial_message_are_the_next_trials(imported):
    first = [areas(0, TEXT), say(500, "TRIALID 1"), block(900, 2000), look(1000, 1300)]
    second = [areas(2200, QUESTION), say(2500, "TRIALID 2"), block(2900, 4000), look(3000, 3300)]
    assert seen(imported({"a.asc": asc(*first, *second)})[0]) == TWO


@given(st.integers(1010, 1490), st.sampled_from(["areas", "trial"]))
def test_a_fixation_across_a_change_of_screen_is_split(imported, change, kind):
    parts = [areas(0, TEXT), block(1, 3000), look(700, 1600), look(1000, duration=500)]
    parts += [say(change, "TRIALID 2")] if kind == "trial" else []
    study, _ = imported({"a.asc": asc(TRIAL, *parts, areas(change, QUESTION))})
    assert study.fixations["duration"].tolist() == [200, change - 1000, 1500 - change, 200]
    assert seen(study) == [("otters", [700, 1000]), ("which", [change, 1600])]


@pytest.mark.parametrize("end", ["TRIAL_RESULT 0", "!V CLEAR 128 128 128"])
def test_nothing_is_read_once_the_trial_or_the_text_has_gone(imported, end):
    text = asc(TRIAL, areas(0, TEXT), look(1000, 1300, 2000), say(1400, end))
    study, log = imported({"a.asc": text})
    assert study.fixations["duration"].tolist() == [200, 100]
    assert "left out 1 row, after" in log


@pytest.mark.parametrize("message", ["SYNCTIME", "DISPLAY ON", "display_on", "-3 DISPLAY_ON"])
def test_a_usual_onset_message_is_used_unless_undone(imported, message):
    files = {"a.asc": asc(TRIAL, areas(0, TEXT), look(500, 1000), say(900, message))}
    study, log = imported(files)
    assert study.fixations["start"].tolist() == [1000]
    assert "--onset-message none" in log
    assert len(imported(files, onset_message="none")[0].fixations) == 2


def test_without_one_the_messages_that_come_once_a_trial_are_offered(imported):
    parts = [block(100, 2000), say(300, "beep"), say(400, "beep"), say(900, "SENTENCE")]
    parts += [say(1900, "GONE"), block(2500, 3000), look(2600)]
    assert "one of “SENTENCE” marks" in imported({"a.asc": asc(TRIAL, *parts, look(500, 1000))})[1]


def test_fixations_that_were_over_before_the_areas_came_are_not_on_them(imported):
    study, _ = imported({"a.asc": asc(TRIAL, look(100, 900, 1200, 1500), areas(1000, TEXT))})
    assert seen(study) == [("otters", [900, 1200, 1500])]


def test_an_offset_message_keeps_a_question_off_the_texts_words(imported):
    shown = [say(900, "ON"), say(2000, "OFF"), say(2900, "ON"), say(4000, "OFF")]
    text = asc(TRIAL, areas(0, TEXT), look(1000, 1300, 3000, 3300), *shown)
    study, _ = imported({"a.asc": text}, onset_message="ON", offset_message="OFF")
    assert seen(study) == TWO[:1]


def test_a_new_picture_is_a_new_screen(imported):
    pictures = [say(t, f"!V IMGLOAD FILL img\\{n}.png") for t, n in ((900, "a"), (2900, "b"))]
    words = "screen,word,left,top,right,bottom\na,otters,0,0,90,30\nb,which,0,0,90,30\n"
    text = asc(TRIAL, look(1000, 1300, 3000, 3300), *pictures)
    assert seen(imported({"a.asc": text, "words.csv": words})[0]) == TWO


@pytest.mark.parametrize("times", [(800, 2800), (2100, 4100)], ids=["before", "afterwards"])
def test_a_variable_can_name_each_screen_of_a_trial(imported, times):
    names = [say(time, f"var item {name}") for time, name in zip(times, "ab", strict=True)]
    words = "screen,word,left,top,right,bottom\na,otters,0,0,90,30\nb,which,0,0,90,30\n"
    text = asc(TRIAL, block(900, 2000), block(2900, 4000), look(1000, 1300, 3000, 3300), *names)
    assert seen(imported({"a.asc": text, "w.csv": words}, column={"screen": "item"})[0]) == TWO


def two_trials(*parts):
    first = [say(500, "TRIALID 1"), areas(500, TEXT), look(1000), say(2000, "TRIAL_RESULT 0")]
    second = [
        say(2500, "TRIALID 2"),
        areas(2500, QUESTION),
        look(3000),
        say(4000, "TRIAL_RESULT 0"),
    ]
    return {"a.asc": asc(*first, *second, *parts)}


@pytest.mark.parametrize(
    "parts",
    [
        [say(1900, "!V TRIAL_VAR goal wild life"), say(3900, "!V TRIAL_VAR goal rail")],
        [say(2100, "!V TRIAL_VAR goal wild life"), say(4100, "!V TRIAL_VAR goal rail")],
        [say(100, "!V TRIAL_VAR goal wild life"), say(2400, "!V TRIAL_VAR goal rail")],
        [say(1900, "var goal wild life"), say(3900, "var goal rail")],
        [
            say(0, "TRIAL_VAR_LABELS n goal"),
            say(1900, '!V TRIAL_VAR_DATA 1 "wild life"'),
            say(3900, "!V TRIAL_VAR_DATA 2 rail"),
        ],
    ],
    ids=["usual", "after the result", "before the trial", "PyGaze", "labels and data"],
)
def test_each_convention_for_variables(imported, parts):
    assert imported(two_trials(*parts))[0].words["goal"].unique().tolist() == ["wild life", "rail"]


def test_a_question_never_merges_trials_unasked(imported):
    files = two_trials(*(say(t, "!V TRIAL_VAR question True?") for t in (1900, 3900)))
    study, log = imported(files)
    assert study.fixations["trial"].tolist() == ["1", "2"]
    assert "“question” was taken as the reader's goal" in log
    assert "goal" not in imported(files, column={"goal": ""})[0].words
    assert imported(files, group_by="goal")[0].fixations["trial"].tolist() == ["1", "1"]


def test_a_message_cut_inside_a_character_does_not_garble_the_words(imported):
    text = asc(TRIAL, areas(0, "forêt élevée"), look(1000)).encode()
    cut = f"MSG 2000 !V TRIAL_VAR note {'x' * 110}é".encode()[:-1] + b"\n"
    study, _ = imported({"a.asc": b"MSG 0 C:\\Jos\xe9\n" + text + cut})
    assert study.words["word"].tolist() == ["forêt", "élevée"]


def test_one_file_under_two_names_is_refused(imported):
    text = asc(TRIAL, look(1000))
    with pytest.raises(replay.InputError, match="it is a copy of"):
        imported({"p01.asc": text, "p02.asc": text})
