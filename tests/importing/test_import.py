import gzip
import textwrap
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import fixations, paragraph, values
from PIL import Image, ImageDraw, ImageFont

import replay
from replay.formats import goal_texts
from replay.importing.import_options import ImportOptions
from replay.importing.stimuli import typesetting
from replay.importing.stimuli.pictures import word_finding


def efix(start, x, y=300, eye="R", duration=100):
    return f"EFIX {eye}   {start}\t{start + duration - 2}\t{duration}\t  {x}\t  {y}\t  900\n"


def as_asc(study, participant):
    lines, clock = ["** CONVERTED FROM a simulation\n"], 1000
    table = study.fixations.query("participant == @participant")
    for number, (screen, rows) in enumerate(table.groupby("screen", sort=False)):
        words = study.words[study.words["screen"] == screen].sort_values(["top", "left"])
        lines.append(f"MSG\t{clock} TRIALID {number}\nSTART\t{clock} \tRIGHT\tEVENTS\n")
        lines += [
            f"MSG\t{clock} -3 !V IAREA RECTANGLE {n} {w.left} {w.top} {w.right} {w.bottom} {w.word}\n"
            for n, w in enumerate(words.itertuples())
        ]
        lines += [efix(clock + f.start, f.x, f.y, duration=f.duration) for f in rows.itertuples()]
        clock += 60_000
        lines.append(f"END\t{clock}\nMSG\t{clock} !V TRIAL_VAR goal {words['goal'].iloc[0]}\n")
    return "".join(lines)


def test_the_example_written_as_asc_gives_the_same_gaps(example, analysed, imported):
    study, log = imported({"sim01.asc": as_asc(example, "sim01")})
    columns = ["line", "visit", "rank", "words", "prior_sim", "gap", "successes"]
    pd.testing.assert_frame_equal(
        replay.analyze(study).fixations[columns],
        analysed.fixations.query("participant == 'sim01'")[columns],
    )
    assert "120 screens make 20 trials" in log


def trial(name, time, goal="g", word="one", extra=""):
    return f"MSG {time} TRIALID {name}\nMSG {time} !V IAREA RECTANGLE 1 0 0 50 20 {word}\n{efix(time, 10)}MSG {time + 200} !V TRIAL_VAR goal {goal}\n{extra}"


def test_what_holds_for_many_files_is_said_once(tmp_path):
    for n in range(5):
        text = f"MSG 0 TRIALID 1\n{efix(0, 9)}MSG 150 DISPLAY_ON\n{efix(200, 10 + n)}"
        (tmp_path / f"p{n}.asc").write_text(text)
    log = replay.import_files([tmp_path / "*.asc"], tmp_path / "study").log
    assert log.facts[0] == "5 files: EyeLink ASC, right eye."
    assert log.problems == [
        "5 files: left out 5 rows, before the onset message (import.log has the lines)."
    ]
    in_full = (tmp_path / "study" / "import.log").read_text("utf-8")
    assert "p4.asc: left out 1 row, before the onset message (line 2)." in in_full


def test_screens_group_by_goal_unless_reread_or_by_a_variable(imported):
    screens = [("g", "one", 1), ("g", "two", 1), ("g", "two", 1), ("h", "one", 2), ("h", "six", 3)]
    text = "".join(
        trial(n, 1000 * n, g, w, f"MSG 1 !V TRIAL_VAR block {b}\n")
        for n, (g, w, b) in enumerate(screens, 1)
    )
    for by, expected in (("auto", "11344"), ("none", "12345"), ("block", "11145")):
        study, _ = imported({"a.asc": text}, group_by=by)
        assert "".join(study.fixations["trial"]) == expected
    assert study.fixations["block"].tolist() == [1, 1, 1, 2, 3]
    assert study.words.groupby("word")["paragraph"].nunique().max() == 1


def test_onset_messages_have_offsets_and_cut_what_came_before(imported):
    text = (
        "MSG 0 TRIALID a\n"
        + efix(100, 1)
        + "MSG 284 -16 TEXT ON\nMSG 290 7\n"
        + efix(250, 2)
        + efix(400, 3)
        + "MSG 520 TEXT OFF\n"
        + efix(600, 4)
    )
    study, log = imported({"a.asc": text}, onset_message="TEXT ON", offset_message="TEXT OFF")
    assert study.fixations[["x", "start", "duration"]].to_numpy().tolist() == [
        [2, 300, 50],
        [3, 400, 100],
    ]
    assert "1 row, before the onset message (line 2)" in log
    with pytest.raises(replay.InputError, match=r"no trial has the onset.*TEXT ON"):
        imported({"a.asc": text}, onset_message="SHOW")


def test_one_eye_is_kept_and_a_trial_with_only_the_other_does_not_vanish(imported):
    text = (
        "MSG 0 TRIALID a\n"
        + efix(0, 1, eye="L")
        + efix(0, 2)
        + efix(200, 3)
        + "MSG 900 TRIALID b\n"
        + efix(900, 4, eye="L")
        + "MSG 2000 TRIALID c\n"
    )
    study, log = imported({"a.asc": text})
    assert study.fixations["x"].tolist() == [2, 3, 4]
    assert all(
        message in log
        for message in ("right eye of two", "“b” have only the other eye", "“c” have no fixations")
    )
    assert imported({"a.asc": text}, eye="left")[0].fixations["x"].tolist() == [1, 4]


def test_blocks_stand_in_for_trials_and_href_comes_before_gaze(imported):
    href = "START 900\nEVENTS HREF RIGHT\nEFIX R 900 998 100 7 8 9 55.5 . 900\nEND 1000\n"
    study, _ = imported(
        {"a.asc": "START 0\nEVENTS GAZE RIGHT\n" + efix(0, -3) + "END 200\n" + href}
    )
    assert study.fixations["trial"].tolist() == ["1", "2"]
    assert values(study.fixations[["x", "y"]].to_numpy().ravel()) == [-3, 300, 55.5, None]


def test_characters_are_joined_into_words(imported):
    regions = "".join(
        f"MSG 1 REGION CHAR {n} 1 {c} {10 * n} 0 {10 * n + 10} 20\n"
        for n, c in enumerate("I am 21.")
    )
    study, _ = imported({"a.asc": "MSG 0 TRIALID a\n" + regions + efix(0, 5, 5)})
    assert study.words[["word", "left", "right"]].to_numpy().tolist() == [
        ["I", 0, 10],
        ["am", 20, 40],
        ["21.", 50, 80],
    ]


def test_a_named_file_is_read_only_if_it_is_an_interest_area_file(imported, tmp_path):
    (tmp_path / "aoi").mkdir()
    for name in ("aoi/1.ias", "secret.txt"):
        (tmp_path / name).write_text("0 RECTANGLE 1 0 0 50 20 word\n")
    text = (
        "MSG 0 TRIALID ../a\nMSG 0 !V IAREA FILE ..\\gone\\aoi\\1.ias\n"
        + efix(0, 5)
        + "MSG 900 TRIALID b\nMSG 900 !V IAREA FILE secret.txt\n"
        + efix(900, 5)
    )
    study, log = imported({"a.asc": text})
    assert values(study.words["word"]) == ["word", None]
    assert "“secret.txt” were not found" in log


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.edf": b"SR_RESEARCH_1000FILE\0"}, "edf2asc"),
        ({"a.asc.gz": gzip.compress(b"1\n" * 60_000_000)}, "unpacks to over"),
        (
            {"a.csv": "TRIAL_INDEX,CURRENT_FIX_DURATION\n1,200\n"},
            "Export it again with CURRENT_FIX_X, CURRENT_FIX_Y",
        ),
        ({"a.csv": "FPOGX,FPOGY,FPOGD\n.5,.5,.2\n"}, "--screen-size"),
        ({"a.csv": "x,y,duration\n.5,.5,200\n"}, "--units"),
        ({"a.csv": "h,v,ms\n5,5,200\n"}, "--column x=NAME"),
        ({"a.asc": "MSG 1 TRIALID 1\n"}, "no fixations"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_imported_says_what_to_do(imported, files, message):
    with pytest.raises(replay.InputError, match=message):
        imported(files)


def test_any_table_by_mapping_its_columns_and_units(imported):
    text = "who;page;h;v;secs;t;mood\n007;A;-0,25;0,25;0,2;1,0;calm\n007;A;0;0;0,25;1,3;calm\n"
    column = {
        "participant": "who",
        "screen": "page",
        "x": "h",
        "y": "v",
        "duration": "secs",
        "start": "t",
    }
    study, log = imported({"a.csv": text}, column=column, units="height", screen_size="1000x800")
    assert study.fixations.iloc[0].tolist() == ["007", "A", "A", 300, 200, 200, 1000, "calm"]
    assert "read as seconds" in log


def test_a_trial_saved_as_44_point_0_finds_the_words_of_trial_44(imported):
    areas = "TRIAL_INDEX,IA_LABEL,IA_LEFT,IA_TOP,IA_RIGHT,IA_BOTTOM\n44,word,0,0,50,20\n"
    report = "Trial Index,Current Fix X,Current Fix Y,Current Fix Duration\n44.0,5,5,200\n"
    study, _ = imported({"ia.csv": areas, "fix.csv": report})
    assert study.fixations["trial"][0] == "44"
    assert study.words["word"][0] == "word"


def test_sample_exports_give_one_row_for_each_fixation(imported):
    tobii = "Recording timestamp [μs]\tSensor\tPresented Stimulus name\tEye movement type\tEye movement event duration [ms]\tEye movement type index\tFixation point X [DACS px]\tFixation point Y [DACS px]\n"
    rows = [
        (0, "Eye", "Fixation", 200, 1, 5),
        (9000, "Mouse", "Fixation", 200, 1, 5),
        (200_000, "Eye", "Saccade", 20, 1, ""),
        (220_000, "Eye", "Fixation", 150, 2, 7),
    ]
    study, _ = imported(
        {
            "t.tsv": tobii
            + "".join(f"{t}\t{s}\tpage\t{k}\t{d}\t{n}\t{x}\t{x}\n" for t, s, k, d, n, x in rows)
        }
    )
    assert study.fixations[["x", "duration", "start"]].to_numpy().tolist() == [
        [5, 200, 0],
        [7, 150, 220],
    ]
    gazepoint = "FPOGX,FPOGY,FPOGS,FPOGD,FPOGID,FPOGV\n.5,.5,1,.1,1,1\n.51,.5,1,.2,1,1\n.9,.9,1,.3,1,0\n.1,.1,1.4,.1,2,1\n"
    study, _ = imported({"User 3_all_gaze.csv": gazepoint}, screen_size="1000x800")
    assert study.fixations[["participant", "x", "duration"]].to_numpy().tolist() == [
        ["User 3", 510, 200],
        ["User 3", 100, 100],
    ]


def test_paragraphs_are_inferred_and_can_be_corrected(imported):
    parts = [
        paragraph("Goal: goal", top=20),
        paragraph("aa bb\ncc dd"),
        paragraph("ee ff\ngg hh", left=300),
        paragraph("ii jj\nkk ll", top=260),
    ]
    words = pd.concat(parts).sort_values(["top", "left"]).drop(columns="paragraph")
    files = {"w.csv": words.to_csv(index=False), "f.csv": fixations((110, 100)).to_csv(index=False)}

    def found(**options):
        return (
            imported(files, **options)[0]
            .words.groupby("paragraph", sort=False)["word"]
            .agg("".join)
            .tolist()
        )

    assert found() == ["aabbccdd", "eeffgghh", "iijjkkll"]
    assert found(paragraphs="one", split_x="200", split_y="50") == ["aabbccddiijjkkll", "eeffgghh"]


TEXT = "Élan vital, d'un joli\nquartier ignoré"
POINTS = "screen,x,y,duration\npage,100,100,200\n"


def test_boxes_from_a_font(imported):
    study, _ = imported(
        {"f.csv": POINTS, "page.txt": TEXT.replace("\n", " ")},
        font_size=20,
        line_spacing=50,
        text_left=100,
        text_top=80,
        text_width=260,
    )
    assert study.words["left"].tolist() == pytest.approx([100, 160, 244, 304, 100, 208], abs=0.1)
    assert study.words["top"].tolist() == [80] * 4 + [130] * 2


def test_boxes_from_a_picture(imported, tmp_path):
    picture = Image.new("RGB", (500, 220), "navy")
    ImageDraw.Draw(picture).text(
        (100, 80), TEXT, "white", ImageFont.truetype(typesetting.MONO, 20), spacing=30
    )
    picture.save(tmp_path / "drawn.png")
    files = {"f.csv": POINTS, "page.txt": TEXT, "page.png": (tmp_path / "drawn.png").read_bytes()}
    study, _ = imported(files)
    assert study.words["left"].tolist() == pytest.approx([100, 160, 244, 304, 100, 208], abs=3)
    assert (study.folder / "stimuli" / study.words["image"][0]).read_bytes() == files["page.png"]
    with pytest.raises(replay.InputError, match="every word of the picture"):
        imported(files | {"page.txt": "Élan vital, d'un joli quartier ignoré et trois autres"})


@pytest.mark.parametrize("font", [typesetting.MONO, typesetting.SANS], ids=["mono", "sans"])
def test_a_pictures_text_with_any_word_missing_or_added_is_refused(tmp_path, font):
    text, path = goal_texts.example()["solar energy"][1], tmp_path / "a.png"
    picture, words = Image.new("L", (700, 400), "white"), text.split()
    ImageDraw.Draw(picture).text(
        (20, 20), textwrap.fill(text, 38), 0, ImageFont.truetype(font, 22), spacing=24
    )
    picture.save(path)

    def read(given):
        return word_finding.from_picture(
            path, [typesetting.Text(path, " ".join(given))], ImportOptions()
        )

    assert read(words).labels == words
    for n in range(len(words)):
        for wrong in (words[:n] + words[n + 1 :], [*words[:n], "of", *words[n:]]):
            with pytest.raises(replay.InputError, match="every word"):
                read(wrong)


def test_adding_participants_and_never_overwriting(tmp_path, run):
    for name in "ab":
        (tmp_path / f"{name}.asc").write_text(trial(1, 1000, "mountain"))
    words = ["--out", tmp_path / "study"]
    assert run("import", tmp_path / "a.asc", *words)[0] == 0
    assert "already a study" in run("import", tmp_path / "b.asc", *words)[2]
    assert run("import", tmp_path / "b.asc", *words, "--add")[0] == 0
    assert "already in this study" in run("import", tmp_path / "b.asc", *words, "--add")[2]
    assert replay.load(tmp_path / "study").fixations["participant"].sort_values().tolist() == [
        "a",
        "b",
    ]


WHOLE = (
    trial(1, 1000, "été")
    + "1001\t 5.0\t 6.0\t 900\n"
    + trial(2, 2000, "été", "two")
    + efix(2300, 123.5, 456.5)
)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("packed", [bytes, gzip.compress])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_an_asc_in_any_encoding(imported, encoding, packed, newline):
    study, _ = imported({"a.asc": packed(WHOLE.replace("\n", newline).encode(encoding))})
    assert study.fixations["x"].tolist() == [10, 10, 123.5]
    assert set(study.words["goal"]) == {"été"}


@given(st.data())
def test_a_cut_or_shuffled_file_gives_true_fixations_or_the_error(imported, data):
    lines = WHOLE.encode().splitlines(keepends=True)
    damaged = b"".join(data.draw(st.one_of(st.just(lines), st.permutations(lines))))
    damaged = data.draw(st.sampled_from([bytes, gzip.compress]))(damaged)
    try:
        study, _ = imported({"a.asc": damaged[: data.draw(st.integers(0, len(damaged)))]})
    except replay.InputError as error:
        assert "a.asc" in str(error)
    else:
        assert set(zip(study.fixations["x"], study.fixations["y"], strict=True)) <= {
            (10, 300),
            (123.5, 456.5),
        }
        with warnings.catch_warnings(action="ignore", category=replay.StudyWarning):
            assert len(replay.analyze(study).fixations) == len(study.fixations)


@pytest.mark.parametrize(
    ("name", "trials", "count", "first"),
    [
        ("fix8/006.asc", 16, 215, (16.6, 372.1, 304)),
        ("sideeye/test.asc", 3, 143, (760.1, 450, 312)),
        ("fdbeye/1950168.asc.gz", 3, 593, (248.5, 81.2, 460)),
        ("eyelinker/mono250.asc.gz", 4, 9, (508.7, 383.4, 776)),
        ("eyelinker/mono2000.asc.gz", 4, 13, (525.1, 374.8, 75)),
        ("eyelinker/bino1000.asc.gz", 4, 12, (506.9, 394.2, 735)),
        ("pymovements/eyelink_monocular_2khz_example.asc", 2, 2, (141, 132.2, 132.5)),
        ("pymovements/18sat_fixfinal.csv", 1, 112, (59.8, 125.4, 22)),
        ("tobii_prolab/transition_test_Data_Export.tsv", 1, 45, (1301, 639, 916)),
        ("emdat/P5_fixations.csv", 1, 3967, (646.89, 2801.51, 197.27)),
        ("grenoble/s01_sample.csv", 2, 35, (336.5, 271.8, 121)),
    ],
)
def test_real_files(data, imported, name, trials, count, first):
    table = imported([data / "vendor" / name], screen_size="1000x1000", onset_message="none")[
        0
    ].fixations
    assert table["trial"].nunique() == trials
    assert len(table) == count
    assert tuple(table.loc[0, ["x", "y", "duration"]]) == first


def test_the_small_faulty_files(data, imported):
    table = imported([data / "small-asc"])[0].fixations
    assert (
        table[["x", "y", "duration"]].to_numpy().tolist() == [[200, 300, 100], [290, 300, 100]] * 20
    )


def test_the_raw_onestop_reports_give_the_studys_gaps(data, imported):
    study, _ = imported([data / "vendor" / "onestop"])
    assert (
        replay.analyze(study)
        .fixations["gap"]
        .equals(replay.analyze(replay.load(data / "studies" / "onestop")).fixations["gap"])
    )


def test_the_grenoble_pictures_give_the_studys_boxes(data, imported, tmp_path):
    known = replay.load(data / "studies" / "grenoble").words
    vendor = data / "vendor" / "grenoble"
    known.groupby("screen")["word"].agg(" ".join).rename("text").to_csv(tmp_path / "texts.csv")
    study, _ = imported(
        [vendor / "text_reading.csv", tmp_path / "texts.csv", *vendor.glob("*.png")]
    )
    assert np.abs(study.words[["left", "right"]] - known[["left", "right"]]).max().max() <= 3
    assert set(study.words["goal"]) == {"art contemporain"}
    assert study.fixations["trial"].nunique() == 2
