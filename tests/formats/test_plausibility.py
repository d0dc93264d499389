"""The gate that every study passes, and what a study's folder and columns settle."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import paragraph, write

import replay
from replay.formats.studies import study_folder

WORDS = paragraph("Alpine resorts welcome a few walkers\nwho climb to the high lakes\nin summer")


def reader(name="r", seed=0, count=24):
    rng = np.random.default_rng(seed)
    duration = rng.integers(80, 400, count)
    x, y = rng.integers(100, 400, count), rng.integers(90, 210, count)
    start = np.cumsum(duration + 30) - duration
    columns = {"participant": name, "trial": "t", "screen": "s", "x": x, "y": y}
    return pd.DataFrame(columns | {"duration": duration, "start": start})


ONE, OTHER = reader(), reader("q", 1)
UNTIMED = ONE.drop(columns="start")
BOTH_EYES = pd.concat([ONE.assign(eye="L"), ONE.assign(eye="R", x=ONE.x + 3, start=ONE.start + 2)])
BOTH_EYES = BOTH_EYES.sort_values("start")
LETTERS = pd.DataFrame(
    {"screen": "s", "paragraph": "p", "word": list("Alpineresorts"), "top": 90, "bottom": 110}
).assign(left=range(100, 230, 10), right=range(110, 240, 10))
FAULTS = {
    "pasted twice": (WORDS, pd.concat([UNTIMED, UNTIMED]), "line 26.*repeats"),
    "partly pasted": (WORDS, pd.concat([UNTIMED, UNTIMED[3:9]]), "line 26.*repeats"),
    "each sample": (WORDS, UNTIMED.loc[UNTIMED.index.repeat(3)], "line 3.*repeats"),
    "two eyes": (WORDS, BOTH_EYES.drop(columns="eye"), "line 3.*overlaps"),
    "starts in seconds": (WORDS, ONE.assign(start=ONE.start / 1000), "overlaps"),
    "blocks": (WORDS, UNTIMED.assign(trial=np.repeat([1, 2, 1], 8)), "comes back"),
    "seconds": (WORDS, pd.concat([ONE, OTHER.assign(duration=0.2)]), "durations of.*“q”"),
    "fractions": (WORDS, pd.concat([ONE, OTHER.assign(x=0.2, y=0.1)]), "positions of.*“q”"),
    "from the centre": (WORDS, pd.concat([ONE, OTHER.assign(x=-200)]), "positions of.*“q”"),
    "two names": (WORDS, pd.concat([ONE, ONE[2:].assign(participant="q")]), "two names"),
    "a short copy": (WORDS, pd.concat([ONE[:4], ONE[:4].assign(participant="r (2)")]), "two names"),
    "piled": (
        pd.concat([WORDS, paragraph("Which animal digs here", name="q", top=103)]),
        ONE,
        "top of",
    ),
    "regions": (WORDS.assign(word=[f"IA{n}" for n in range(14)]), ONE, "names a region"),
    "lines": (paragraph("x\nx").assign(word="a whole line of text"), ONE, "holds a line"),
    "letters": (LETTERS, ONE, "single letters"),
    "sorted by word": (WORDS.sort_values("word"), ONE, "reading order"),
    "sorted by left": (WORDS.sort_values("left"), ONE, "reading order"),
    "Hebrew from the left": (paragraph("שלום עולם טוב"), ONE, "reading order"),
    "vertical": (paragraph("山\n区\n旅\n游").assign(right=120), ONE, "vertically"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_what_cannot_be_reading_is_refused_but_can_be_read_whole(tmp_path, name):
    words, sessions, message = FAULTS[name]
    with pytest.raises(replay.InputError, match=rf"table\.csv.*{message}"):
        replay.load(write(tmp_path, words, sessions))
    assert len(study_folder.read(tmp_path)[0].fixations) == len(sessions)


ORDINARY = {
    "rounded times": (WORDS, ONE.assign(start=(ONE.start / 100).round() * 100)),
    "times at the ends": (WORDS, ONE.assign(start=ONE.start + ONE.duration)),
    "read again to the pixel": (WORDS, pd.concat([UNTIMED, UNTIMED]).assign(duration=200)),
    "readers interleaved": (WORDS, pd.concat([ONE, OTHER]).sort_values("start")),
    "padded boxes": (WORDS.assign(left=WORDS.left - 30, right=WORDS.right + 30), ONE),
    "two columns": (pd.concat([WORDS, paragraph("and swim\nthere too", left=600)]), ONE),
    "Chinese characters": (LETTERS[:4].assign(word=list("山区旅游")), ONE),
    "a name in a box": (WORDS.replace("Alpine", "New York"), ONE),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_data_pass(tmp_path, name):
    words, sessions = ORDINARY[name]
    assert len(replay.load(write(tmp_path, words, sessions)).fixations) == len(sessions)


@given(st.integers(0, 10**6), st.integers(1, 200))
def test_any_two_readers_pass(tmp_path, seed, count):
    sessions = pd.concat([reader("a", seed, count), reader("b", seed + 1, count)])
    assert len(replay.load(write(tmp_path, WORDS, sessions)).fixations) == 2 * count


def test_every_shared_study_passes(data):
    for folder in (data / "studies").iterdir():
        study, gate = study_folder.read(folder)
        assert gate.faults(study.corrections) == []


@pytest.mark.parametrize(
    ("sessions", "note"),
    [
        (BOTH_EYES.assign(x=np.repeat(ONE.x.to_numpy(), 2)), "right eye of two"),
        (
            pd.concat(
                [ONE.assign(event="fixation"), OTHER.assign(participant="r", event="saccade")]
            ),
            "“event”",
        ),
        (UNTIMED.assign(fixation_index=range(24)).sort_values("x"), "“fixation_index”"),
    ],
)
def test_a_column_settles_what_it_can(tmp_path, sessions, note):
    study = replay.load(write(tmp_path, WORDS, sessions))
    assert study.fixations["x"].tolist() == ONE["x"].tolist()
    assert note in study.notes[0]


def test_an_index_puts_words_back_in_order(tmp_path):
    study = replay.load(write(tmp_path, WORDS.assign(word_id=range(14)).sort_values("word"), ONE))
    assert study.words["word"].tolist() == WORDS["word"].tolist()


def test_excluding_the_participant_settles_it(tmp_path):
    write(tmp_path, *FAULTS["seconds"][:2])
    (tmp_path / "replay.json").write_text(
        '{"version":1,"corrections":{"excluded_participants":["q"]}}'
    )
    assert len(replay.load(tmp_path).fixations) == 48


@pytest.mark.parametrize("copy", [UNTIMED[1:], UNTIMED.assign(y=150)], ids=["cleaned", "corrected"])
def test_an_edited_copy_beside_a_table_is_refused(tmp_path, copy):
    copy.to_csv(write(tmp_path, WORDS, UNTIMED) / "sessions" / "old.csv", index=False)
    with pytest.raises(replay.InputError, match="in another table too"):
        replay.load(tmp_path)


def test_no_file_in_sessions_is_passed_over_in_silence(tmp_path):
    (write(tmp_path, WORDS, ONE) / "sessions" / "more").mkdir()
    (tmp_path / "sessions" / "p9.asc").write_text("MSG 1 x")
    assert replay.load(tmp_path).notes == ("Not read, in sessions/: “p9.asc”.",)
    OTHER.to_csv(tmp_path / "sessions" / "more" / "q.csv", index=False)
    with pytest.raises(replay.InputError, match=r"q\.csv: this holds fixations"):
        replay.load(tmp_path)


def save_workbook(path, sheets, stray=""):
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    links = "".join(
        f'<Relationship Id="{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>'
        for n in sheets
    )
    listed = "".join(f'<sheet name="{n}" sheetId="1" r:id="{n}"/>' for n in sheets)
    with zipfile.ZipFile(path, "w") as book:
        root = f'<Relationship Id="a" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        book.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="r"><sheets>{listed}</sheets></workbook>'
        )
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for name, table in sheets.items():
            cell = '<c t="inlineStr"><is><t>{}</t></is></c>'.format
            rows = (f"<row>{''.join(map(cell, row))}</row>" for row in [table, *table.to_numpy()])
            xml = f"<worksheet><sheetData>{''.join(rows)}{stray}</sheetData></worksheet>"
            book.writestr(f"xl/worksheets/{name}.xml", xml)


def test_every_sheet_is_read_or_named(tmp_path):
    sheets = {"about": pd.DataFrame({"note": ["pilot"]}), "q": OTHER, "u": reader("u", 2)}
    save_workbook(write(tmp_path, WORDS, ONE) / "sessions" / "more.xlsm", sheets)
    study = replay.load(tmp_path)
    assert set(study.fixations["participant"]) == {"r", "q", "u"}
    assert "“about” were not read" in study.notes[0]


def test_a_stray_cell_is_named_before_its_empty_rectangle_is_built(tmp_path):
    stray = '<row r="1048576"><c r="AZ1048576"><v>1</v></c></row>'
    save_workbook(write(tmp_path, WORDS, ONE) / "sessions" / "a.xlsx", {"q": OTHER}, stray)
    with pytest.raises(replay.InputError, match="AZ1048576 lies far outside"):
        replay.load(tmp_path)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Górskie ośrodki przyjmują gości", "cp1250"),
        ("Горные курорты принимают гостей", "cp1251"),
        ("La forêt élevée à côté", "cp1252"),
        ("山区 旅游 欢迎 游客", "gbk"),
    ],
)
def test_a_study_in_a_windows_encoding_says_which(tmp_path, text, encoding):
    path = write(tmp_path, WORDS, ONE) / "stimuli" / "table.csv"
    paragraph(text).to_csv(path, index=False, encoding=encoding)
    study = replay.load(tmp_path)
    assert study.words["word"].tolist() == text.split()
    assert "--encoding" in study.notes[0]


def test_the_settings_set_the_encoding_of_tables_that_are_not_unicode(tmp_path):
    write(tmp_path, WORDS, ONE.assign(participant="Zoé"))
    paragraph("mañana").to_csv(tmp_path / "stimuli" / "table.csv", index=False, encoding="cp1252")
    (tmp_path / "replay.json").write_text('{"version":1,"settings":{"encoding":"cp1250"}}')
    study = replay.load(tmp_path)
    assert (study.words["word"][0], study.fixations["participant"][0]) == ("mańana", "Zoé")


def test_the_window_opens_an_implausible_study_and_shows_the_fault(tmp_path, window, qtbot):
    window.files.open(write(tmp_path / "study", *FAULTS["pasted twice"][:2]))
    qtbot.waitUntil(lambda: "pasted twice" in window.notices.text.text(), timeout=60_000)
    assert len(window.state.study.fixations) == 48
