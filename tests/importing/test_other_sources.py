"""Other programs' files, each holding the same three fixations; and what is not used is named."""

import gzip
import json
import unicodedata

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import paragraph

import replay

X, Y, DURATION, START = [120, 250, 330], 200, [200, 250, 150], [1000, 1230, 1510]
POINTS = list(zip(X, DURATION, START, strict=True))
ONE = "screen,x,y,duration\npage,110,100,200\n"


def table(header, row):
    return "\n".join([header, *(row(n, *point) for n, point in enumerate(POINTS, 1))]) + "\n"


def bids():
    stem = "sub-01/beh/sub-01_task-read_recording-eye1"
    samples = [f"{t}\t{x}\t{Y}\n" for x, d, s in POINTS for t in range(s, s + d, 10)]
    sidecar = {"Columns": ["timestamp", "x_coordinate", "y_coordinate"], "SamplingFrequency": 100}
    listed = "".join(f"{s}\t{d / 1000}\tfixation\n" for _, d, s in POINTS)
    return {
        f"{stem}_physio.tsv.gz": gzip.compress("".join(samples).encode()),
        "task-read_physio.json": json.dumps(sidecar),
        f"{stem}_physioevents.tsv.gz": gzip.compress(listed.encode()),
        f"{stem}_physioevents.json": json.dumps({"Columns": ["onset", "duration", "trial_type"]}),
    }


SMI = "Subject:\tp1\nTable Header for Fixations:\nEvent Type\tTrial\tNumber\tStart\tEnd\tDuration\tLocation X\tLocation Y\n"
SIZE = {"screen_size": "1000x800"}
SOURCES = {
    "events among fixations": {
        "a.csv": table("type,x,y,duration", lambda n, x, d, s: f"FIX,{x},{Y},{d}\nsaccade,1,1,30")
    },
    "eyes as 0 and 1": {
        "a.csv": table("eye,x,y,duration", lambda n, x, d, s: f"0,5,{Y},{d}\n1,{x},{Y},{d}")
    },
    "a row for each sample": {
        "a.csv": table(
            "fixation_id,time,x,y,duration",
            lambda n, x, d, s: "\n".join(f"{n},{s + t},{x},{Y},{d}" for t in (0, 4, 8)),
        )
    },
    "gzipped": {
        "a.csv.gz": gzip.compress(table("x,y,duration", lambda n, x, d, s: f"{x},{Y},{d}").encode())
    },
    "R's write.table": {
        "a.txt": table('"x" "y" "duration"', lambda n, x, d, s: f'"{n}" {x} {Y} {d}')
    },
    "interest periods": {
        "a.csv": table(
            "IP_LABEL,CURRENT_FIX_X,CURRENT_FIX_Y,CURRENT_FIX_DURATION",
            lambda n, x, d, s: f"all,{x},{Y},{d}" + f"\nlate,{x},{Y},{d}" * (n > 1),
        )
    },
    "SMI events": {
        "a.txt": table(
            SMI, lambda n, x, d, s: f"Fixation L\t1\t{n}\t{s}000\t{s + d}000\t{d}000\t{x}\t{Y}"
        )
    },
    "BeGaze": {
        "a.csv": table(
            "Category,Event Start Trial Time [ms],Event Duration [ms],Fixation Position X [px],Fixation Position Y [px]",
            lambda n, x, d, s: f"Fixation,{s},{d},{x},{Y}\nSaccade,{s + d},30,-,-",
        )
    },
    "Tobii Studio": {
        "a.csv": table(
            "RecordingTimestamp,FixationIndex,GazeEventType,GazeEventDuration,FixationPointX (MCSpx),FixationPointY (MCSpx)",
            lambda n, x, d, s: "\n".join(f"{s + t},{n},Fixation,{d},{x},{Y}" for t in (0, 50)),
        )
    },
    "Pupil Core": {
        "a.csv": table(
            "fixation_id,start_timestamp,duration,norm_pos_x,norm_pos_y,on_surf",
            lambda n, x, d, s: "\n".join([f"{n},{s / 1000},{d},{x / 1000},0.75,True"] * 2),
        ),
        "options": SIZE,
    },
    "Pupil Cloud": {
        "a.csv": table(
            "recording id,fixation id,start timestamp [ns],duration [ms],fixation detected on surface,fixation x [normalized],fixation y [normalized]",
            lambda n, x, d, s: f"r,{n},170000000{s}000000,{d},true,{x / 1000},0.25",
        ),
        "options": SIZE,
    },
    "ioHub": {
        "a.csv": table(
            "time,eye,duration,average_gaze_x,average_gaze_y",
            lambda n, x, d, s: "\n".join(
                f"{(s + d) / 1000},{eye},{d / 1000},{x - 500},200" for eye in (21, 22)
            ),
        ),
        "options": SIZE | {"units": "centred"},
    },
    "BIDS": bids(),
    "Fix8": {"a.json": json.dumps({"fixations": [[x, Y, d] for x, d, _ in POINTS]})},
    "Fix8, numbered": {"a.json": json.dumps({str(s): [x, Y, d] for x, d, s in POINTS})},
    "eyekit": {
        "a.json": json.dumps(
            {
                "t1": {
                    "fixations": {
                        "__FixationSequence__": [
                            {"x": 1, "y": 1, "start": 0, "end": 9, "discarded": True},
                            *({"x": x, "y": Y, "start": s, "end": s + d} for x, d, s in POINTS),
                        ]
                    }
                }
            }
        )
    },
}


@pytest.mark.parametrize("name", SOURCES)
def test_each_source_gives_the_same_fixations(imported, name):
    files = dict(SOURCES[name])
    options = files.pop("options", {})
    found = imported(files, **options)[0].fixations[["x", "y", "duration"]]
    assert found.to_numpy().tolist() == [[x, Y, d] for x, d, _ in POINTS]


def test_bids_without_events_has_its_fixations_detected(imported):
    files = {name: text for name, text in bids().items() if "physioevents" not in name}
    found = imported(files, only=["sub-01"])[0].fixations
    assert found["x"].tolist() == X
    assert set(found["participant"]) == {"sub-01"}


def test_the_tasks_events_are_a_bids_recordings_trials(imported):
    events = "onset\tduration\tgoal\n0\t0.22\tbees\n0.5\t1\ttrains\n"
    study, _ = imported(bids() | {"sub-01/beh/sub-01_task-read_events.tsv": events})
    assert study.fixations[["trial", "x"]].to_numpy().tolist() == [["1", 120], ["2", 330]]
    assert study.words["goal"].tolist() == ["bees", "trains"]


def test_smis_messages_name_the_screens(imported):
    shown = (
        "UserEvent\t1\t1\t900000\t# Message: a.jpg\nUserEvent\t1\t2\t1300000\t# Message: b.jpg\n"
    )
    study, _ = imported({"a.txt": SOURCES["SMI events"]["a.txt"] + shown})
    screens = study.fixations.groupby("screen", sort=False)["duration"]
    assert screens.agg(list).tolist() == [[200, 70], [180, 150]]


def test_a_tobii_fixation_across_two_stimuli_is_split(imported):
    header = "Recording timestamp,Presented Stimulus name,Eye movement type,Gaze event duration,Eye movement type index,Fixation point X,Fixation point Y\n"
    rows = [(0, "a", 200, 1), (250, "a", 500, 2), (400, "", 500, 2), (450, "b", 500, 2)]
    text = header + "".join(f"{t},{name},Fixation,{d},{n},100,100\n" for t, name, d, n in rows)
    assert imported({"t.csv": text})[0].fixations["duration"].tolist() == [200, 150, 300]


TRIALS = pd.DataFrame(
    [
        ("p", trial, screen, 100 + 10 * n, 100, 200 + n, 300 * n + 2000 * (screen == "b"))
        for trial in (1, 2)
        for screen in "ab"
        for n in range(4)
    ],
    columns=["participant", "trial", "screen", "x", "y", "duration", "start"],
)


@pytest.mark.parametrize("by", ["x", "duration", "start", "screen"])
@pytest.mark.parametrize("ascending", [True, False])
def test_a_report_saved_while_sorted_is_put_back_in_order(imported, by, ascending):
    saved = TRIALS.sort_values([by, "trial"], ascending=[ascending, True], kind="stable")
    found = imported({"a.csv": saved.to_csv(index=False)})[0].fixations
    assert found["start"].tolist() == TRIALS["start"].tolist()


@pytest.mark.parametrize("dropped", [[], ["start"]])
def test_trial_numbers_that_start_again_in_each_block(imported, dropped):
    both = pd.concat([TRIALS.assign(block=1), TRIALS.assign(block=2, x=TRIALS["x"] + 1)])
    both = both.drop(columns=dropped)
    found = imported({"a.csv": both.to_csv(index=False)})[0].fixations
    assert found["trial"].unique().tolist() == ["1", "2", "1-2", "2-2"]
    with pytest.raises(replay.InputError, match=r"overlaps|comes back"):
        imported({"a.csv": both.drop(columns="block").to_csv(index=False)})


WORDS = paragraph("that that is a\nfine old tree.", screen="page").drop(
    columns=["goal", "paragraph"]
)
BOXES = WORDS[["word", "left", "right"]].to_numpy().tolist()


def letters():
    return pd.DataFrame(
        (w.screen, c, w.word, w.left + 10 * n, w.top, w.left + 10 * n + 10, w.bottom)
        for w in WORDS.itertuples()
        for n, c in enumerate(w.word)
    ).set_axis(["screen", "char", "word", "left", "top", "right", "bottom"], axis=1)


def sized(share):
    width = WORDS["right"] - WORDS["left"]
    x, y = WORDS["left"] + share * width, WORDS["top"] + share * 20
    return WORDS[["screen", "word"]].assign(x=x, y=y, width=width, height=20)


@pytest.mark.parametrize(
    "words",
    [
        letters(),
        letters().drop(columns="char"),
        letters().drop(columns="word"),
        sized(0),
        sized(0.5),
        WORDS.sort_values("word"),
        WORDS.assign(word_index=range(7), paragraph="p").sort_values("left"),
        WORDS.drop(columns="screen"),
        pd.concat([WORDS, WORDS[:1].assign(word="all", right=400, bottom=200)]),
    ],
    ids=[
        *("letters and words", "words on each letter", "letters", "corner and size"),
        *("centre and size", "sorted", "sorted with an index", "no screen", "with a region"),
    ],
)
def test_each_form_of_boxes_gives_the_same_words(imported, words):
    study, _ = imported({"f.csv": ONE, "w.csv": words.to_csv(index=False)})
    assert study.words[["word", "left", "right"]].to_numpy().tolist() == BOXES


def without_spaces(text, share):
    """Letters 14 px wide, the one before a space taking this share of it."""
    lines = []
    for n, letter in enumerate(text):
        left = 14 * (n - (1 - share) * (text[n - 1 : n] == " "))
        right = 14 * (n + 1 + share * (text[n + 1 : n + 2] == " "))
        lines += [f"0 RECTANGLE\t{n}\t{left}\t90\t{right}\t110\t{letter}\t1"] * (letter != " ")
    return "\n".join(lines)


@given(st.lists(st.text("abcé", min_size=1, max_size=9), max_size=8), st.sampled_from([0, 0.5, 1]))
def test_letters_that_share_out_the_spaces_are_parted_into_words(imported, words, share):
    words = ["Nevertheless,", *words, "understandably"]
    study, _ = imported({"f.csv": ONE, "aoi_page.ias": without_spaces(" ".join(words), share)})
    assert study.words["word"].tolist() == words


def test_letters_with_no_sign_of_spaces_need_their_text(imported):
    text = "Nothing shows where these words end"
    files = {"f.csv": ONE, "page.ias": without_spaces(text.replace(" ", ""), 0)}
    with pytest.raises(replay.InputError, match="Add the text"):
        imported(files)
    assert imported(files | {"page.txt": text})[0].words["word"].tolist() == text.split()


@pytest.mark.parametrize("label", ["IA{}", "this is line number {}"])
def test_regions_and_lines_give_way_to_the_text(imported, label):
    rows = (f"RECTANGLE {n} 0 {50 * n} 300 {50 * n + 30} {label.format(n)}" for n in (1, 2))
    files = {"f.csv": ONE, "page.ias": "\n".join(rows)}
    with pytest.raises(replay.InputError, match=r"page\.ias.*(names a region|holds a line)"):
        imported(files)
    prose = {"page.txt": "About 40,000 bees, 2,000 flowers"}
    assert len(imported(files | prose, font_size=20, line_spacing=40)[0].words) == 5


def test_the_boxes_own_columns_are_kept(imported):
    words = WORDS.assign(frequency=[1.5, 2, 3, 4, 5, 6, 7], genre="tale")
    study, _ = imported({"f.csv": ONE, "w.csv": words.to_csv(index=False, sep=";", decimal=",")})
    assert study.words["frequency"].tolist() == words["frequency"].tolist()
    assert study.fixations["genre"].tolist() == ["tale"]


def test_a_folder_is_read_with_its_subfolders_and_the_rest_is_named(imported):
    files = {
        f"raw/{who}/fixations.csv": ONE.replace("110", x) for who, x in (("a", "110"), ("b", "120"))
    }
    others = {"people.csv": "age,sex\n20,f\n", "a.edf": "SR_RESEARCH", "a.wav": "", "x.json": "{}"}
    files |= {f"raw/{name}": text for name, text in others.items()}
    study, log = imported(files, only=["raw"])
    assert study.fixations["participant"].tolist() == ["a", "b"]
    assert [name for name in others if f"raw/{name}" not in log] == []


@pytest.mark.parametrize(
    "option",
    [
        {"onset_message": "GO"},
        {"eye": "left"},
        {"font_size": 20},
        {"paragraphs": "one"},
        {"interest_period": "a"},
        {"longest_gap": 10},
        {"picture_place": "fit"},
        {"column": {"word": "screen"}},
    ],
    ids=lambda option: next(iter(option)),
)
def test_an_option_that_does_not_apply_is_refused(imported, option):
    with pytest.raises(replay.InputError, match="does not apply"):
        imported({"f.csv": ONE}, **option)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.json": '[{"webgazer_data": [{"x": 1, "y": 2, "t": 3}]}]'}, "jsPsych"),
        ({"a.hdf5": b"\x89HDF\r\n"}, "saveEventReport"),
        ({"a.bin": b"\xba\x16\x4f\x2f\0"}, r"\.vec"),
        (
            {"a.csv": "duration [ms],fixation x [px],fixation y [px],azimuth [deg]\n1,2,3,4"},
            "scene",
        ),
        ({"a.csv": ONE, "w.csv": WORDS.assign(screen="1").to_csv()}, "match no trial"),
        ({"a.csv": "trial,fix_id,x,y,dur\n1,1,5,5,90\n1,2,6,5,90\n1,1,7,5,99\n"}, "the number"),
        ({"a.csv": "Sensor,Eye movement type\nGyroscope,Fixation\n"}, "snapshot"),
        ({"a.csv": "clock,x,y\n1,200,300\n"}, "--column time=NAME"),
        ({"a.csv": ONE + "other,5,5,5\n", "w.csv": WORDS.iloc[:, 1:].to_csv()}, "which screen"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_read_is_named_with_the_way_out(imported, files, message):
    with pytest.raises(replay.InputError, match=message):
        imported(files)


def test_a_time_or_a_page_that_is_just_a_variable_changes_nothing(imported):
    rows = "screen,page,time,x,y,duration\n" + "page,1,5300,110,100,200\npage,1,5300,150,100,90\n"
    study, _ = imported({"f.csv": rows, "w.csv": WORDS.to_csv(index=False)})
    assert study.fixations["time"].tolist() == [5300, 5300]
    assert len(study.words) == len(WORDS)


def test_a_texts_pages_are_its_screens(imported):
    words = pd.concat([letters().assign(page="p1"), letters()[:4].assign(page="p2")])
    rows = "stimulus,page,x,y,duration\ntale,p1,110,100,200\ntale,p2,110,100,200\n"
    study, _ = imported(
        {"f.csv": rows, "tale_aoi.csv": words.drop(columns="screen").to_csv(index=False)}
    )
    assert study.words["screen"].value_counts().to_dict() == {"tale-p1": 7, "tale-p2": 1}


def test_a_clock_is_never_taken_for_a_duration(imported):
    text = "clock,x,y\n" + "".join(f"{4 * n},200,300\n" for n in range(100))
    with pytest.raises(replay.InputError, match="--column time=clock"):
        imported({"a.csv": text}, column={"duration": "clock"})


def test_accented_names_match_across_unicode_forms(imported):
    name = unicodedata.normalize("NFD", "forêt")
    files = {f"{name}.csv": ONE.replace("page", name), "forêt.ias": "RECTANGLE 1 0 0 50 20 word"}
    study, _ = imported(files)
    assert study.fixations.loc[0, ["participant", "screen"]].tolist() == ["forêt", "forêt"]
    assert study.words["word"].tolist() == ["word"]


def test_the_log_names_the_encoding_and_the_user_can_set_it(imported):
    files = {"f.csv": ONE, "page.ias": "RECTANGLE 1 0 0 50 20 mañana".encode("cp1252")}
    study, log = imported(files, encoding="cp1250")
    assert study.words["word"].tolist() == ["mańana"]
    assert "page.ias: read as Windows-1250" in log


def test_a_recording_cannot_be_added_under_a_second_name(tmp_path):
    rows = "".join(f"{100 + 7 * n},100,{150 + 3 * n}\n" for n in range(30))
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text("x,y,duration\n" + rows)
    replay.import_files(tmp_path / "a.csv", tmp_path / "study")
    with pytest.raises(replay.InputError, match="one recording under two names"):
        replay.import_files(tmp_path / "b.csv", tmp_path / "study", add=True)
