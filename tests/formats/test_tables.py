"""Tables as people save them, and bad ones."""

import os
import re
import tracemalloc
import zipfile
from xml.sax.saxutils import escape

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import fixations, paragraph, values, write

import replay
from replay.formats import decoding, limits
from replay.formats.output import file_names, write_csv
from replay.formats.tables import cells
from replay.formats.tables.table import read_table, read_tables

WORDS = paragraph(
    '"Élève null None NA\n007 l’été, 1,5 a;b fin"', screen="001", name="01", goal="cœur; été"
)
POINTS = fixations(
    (110.5, 100.25, 1250), (200, 150, 80), participant="007", trial="1e3", screen="001"
)


def unquoted(table):
    return "".join("\t".join(map(str, row)) + "\n" for row in [table.columns, *table.to_numpy()])


def workbook(table):
    def cell(value):
        return (
            f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
            if isinstance(value, str)
            else f"<c><v>{value}</v></c>"
        )

    rows = "".join(
        f"<row>{''.join(map(cell, row))}</row>"
        for row in [["A title"], table.columns, *table.to_numpy()]
    )
    return {
        "_rels/.rels": '<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": '<workbook xmlns:r="r"><sheets><sheet name="s" sheetId="1" r:id="a"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/1.xml"/></Relationships>',
        "xl/worksheets/1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }


def csv(table, **options):
    return table.to_csv(index=False, **{"lineterminator": "\n"} | options)


FORMS = {
    "semicolons.csv": lambda t: csv(t, sep=";", decimal=",").encode(),
    "tabs.csv": lambda t: csv(t, sep="\t").encode(),
    "unquoted.xls": lambda t: unquoted(t).encode("utf-16"),
    "bom.csv": lambda t: csv(t).encode("utf-8-sig"),
    "windows.CSV": lambda t: csv(t, lineterminator="\r\n").encode("cp1252"),
    "mac.csv": lambda t: csv(t, lineterminator="\r").encode(),
    "title.csv": lambda t: ("Export of 3 May, screen 2,,,\n\n" + csv(t)).encode(),
    "empty-rows.csv": lambda t: (
        csv(t).replace("\n", "\n\n" + "," * (len(t.columns) - 1) + "\n").encode()
    ),
    "capitals.csv": lambda t: csv(t.rename(columns=lambda name: f" {name.upper()} ")).encode(),
    "trailing.csv": lambda t: csv(t).replace("\n", ",\n").encode(),
    "all-quoted.csv": lambda t: csv(t, quoting=1).encode(),
    "joined.csv": lambda t: (csv(t[:1]) + csv(t[1:])).encode(),
    "workbook.xlsx": workbook,
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_what_the_clean_file_gives(tmp_path, name):
    for kind, table in (("stimuli", WORDS), ("sessions", POINTS)):
        (tmp_path / kind).mkdir()
        if isinstance(made := FORMS[name](table), dict):
            with zipfile.ZipFile(tmp_path / kind / name, "w") as archive:
                for inner, text in made.items():
                    archive.writestr(inner, text)
        else:
            (tmp_path / kind / name).write_bytes(made)
    study = replay.load(tmp_path)
    pd.testing.assert_frame_equal(study.words[WORDS.columns], WORDS, check_dtype=False)
    pd.testing.assert_frame_equal(study.fixations, POINTS)


def numbers(tmp_path, text):
    (tmp_path / "t.csv").write_text(text, "utf-8")
    return values(read_table(tmp_path / "t.csv").numbers("x"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;y\n1.250;2,5\n3;1\n", [1250, 3]),
        ("x;y\n1,250;2,5\n", [1.25]),
        ('x,y\n"1,250",2.5\n', [1250]),
        ("x,y\n1.250,2\n", [1.25]),
        ("x;y\n1 250,5;1\n−3;1\n", [1250.5, -3]),
        ("x,y\n.,1\nNA,1\n,1\n1e3,1\n", [None, None, None, 1000]),
        ("X,x\n1,2\n", [2]),
        ("x,y,z\n" + "1,2,3\n" * 2 + "4,x,y\n", [1, 1, 4]),
        ("x,y,z\n1,2\n3,4,5\n", [1, 3]),
        ('x,note\n1,"two\nlines"\n3,a\n', [1, 3]),
    ],
)
def test_numbers(tmp_path, text, expected):
    assert numbers(tmp_path, text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x\ty\n3\t1\n1,250\t2\n", "line 3.*decimal or a thousands"),
        ("x;y\n300;1\n1.250;2\n", "line 3.*decimal or a thousands"),
        ("x\ty\n861\t3,58\n1,301\t2\n", "line 3.*decimal or a thousands"),
        ("x,y\n\n1,2\nabc,2\n", "line 4, column “x”: “abc” is not a number"),
        ("x,y\ninf,2\n", "not a number"),
        ("x,y\n1,2\n1,2,3\n" + "1,2\n" * 9, "line 3: 3 cells"),
        ('x,y\n1,2\n"1,2,3\n' + "1,2\n" * 9, "line 3: a quotation mark"),
        ("", "empty"),
    ],
)
def test_what_is_ambiguous_or_wrong_names_its_line(tmp_path, text, message):
    with pytest.raises(replay.InputError, match=message):
        numbers(tmp_path, text)


@pytest.mark.parametrize(
    ("words", "points", "message"),
    [
        (WORDS.drop(columns="top"), POINTS, "stimuli.*no column “top”"),
        (
            WORDS,
            POINTS.assign(screen=["001", "1"]),
            "sessions.*line 3: screen “1” is not in stimuli",
        ),
        (WORDS, POINTS.assign(duration=["80", "long"]), "line 3, column “duration”: “long”"),
        (WORDS, POINTS.assign(duration=-1), "negative"),
        (WORDS, POINTS[:0], "no fixations"),
        (WORDS, POINTS.assign(participant=["a", ""]), "line 3, column “participant”"),
        (WORDS, POINTS.assign(start=[500, 100]), "line 3: “start” goes back"),
        (WORDS.assign(right=0), POINTS, "line 2, column “right”"),
        (pd.concat([WORDS, WORDS]), POINTS, "line 11.*already has a word"),
        (WORDS.assign(goal=list("aabaaaaaa")), POINTS, "line 4.*second goal"),
        (
            pd.concat([WORDS, WORDS.assign(screen="2", goal="other")]),
            POINTS.assign(screen=["001", "2"]),
            "line 3.*second goal",
        ),
    ],
)
def test_a_bad_study_exits_2_with_one_message_and_no_output(tmp_path, run, words, points, message):

    status, out, err = run(
        "analyze", write(tmp_path / "study", words, points), "--out", tmp_path / "out"
    )
    assert status == 2
    assert out == ""
    assert err.count("\n") == 1
    assert re.search(message, err)
    assert [path.name for path in tmp_path.iterdir()] == ["study"]


def test_a_stray_copy_of_a_session_is_not_counted_twice(tmp_path):
    write(tmp_path, WORDS, POINTS)
    POINTS.to_csv(tmp_path / "sessions" / "table copy.csv", index=False)
    with pytest.raises(replay.InputError, match="in another table too"):
        replay.load(tmp_path)


@pytest.mark.parametrize(
    "name",
    [
        "TABLE_BYTES",
        "COLUMNS",
        "CELLS",
        "FIXATIONS",
        "WORDS",
        "FIXATIONS_ON_A_SCREEN",
        "WORDS_SHOWN",
        "WORDS_ON_A_SCREEN",
    ],
)
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, name, 1)
    with pytest.raises(replay.InputError, match="the limit"):
        replay.load(write(tmp_path, WORDS, POINTS))


@pytest.mark.skipif(os.name == "nt", reason="the huge file would take real space")
def test_a_huge_table_is_refused_without_being_held_in_memory(tmp_path):
    os.truncate(write(tmp_path, WORDS, POINTS) / "stimuli" / "table.csv", limits.TABLE_BYTES + 1)
    load = replay.load
    tracemalloc.start()
    with pytest.raises(replay.InputError, match="more than 2 GB"):
        load(tmp_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6


@given(st.data())
def test_a_damaged_table_gives_a_study_or_the_error_and_nothing_else(tmp_path, data):
    path = (
        write(tmp_path, WORDS, POINTS)
        / data.draw(st.sampled_from(["stimuli", "sessions"]))
        / "table.csv"
    )
    text = path.read_bytes()
    at = data.draw(st.integers(0, len(text)))
    damaged = (
        text[:at]
        + data.draw(st.sampled_from([b"", b'"', b",", b";", b"\n", b"\0", b"\xff", b"\t", b"-"]))
        + text[at + data.draw(st.sampled_from([0, 1, 9, 999])) :]
    )
    path.write_bytes(damaged)
    try:
        assert len(replay.load(tmp_path).fixations) in (1, 2)
    except replay.InputError as error:
        assert "table.csv" in str(error)


def test_text_that_a_spreadsheet_would_run_is_inert_and_comes_back_as_it_was(tmp_path):
    texts = ["=1+1", "+cmd|x", "@SUM(A1)", "-2+3", "-", "=", "-ly", "'tis", "+33"]
    write_csv(pd.DataFrame({"text": texts, "n": -1.5}), tmp_path / "t.csv")
    assert (
        pd.read_csv(tmp_path / "t.csv")["text"].tolist() == [f"'{t}" for t in texts[:4]] + texts[4:]
    )
    assert read_table(tmp_path / "t.csv").text("text").tolist() == texts


@given(
    st.lists(
        st.one_of(st.text(max_size=300), st.sampled_from(["..", "../x", "CON", "a", "A", "C:\\x"])),
        max_size=6,
    )
)
def test_file_names_stay_in_their_folder_and_differ(names):
    safe = file_names(names)
    assert len({name.casefold() for name in safe}) == len(names)
    assert all(
        name and name != "CON" and not set(name) & set('/\\:.*?"<>|\0') and len(name.encode()) < 200
        for name in safe
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "gb18030"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_read_in_pieces_is_the_same(tmp_path, monkeypatch, encoding, end):
    monkeypatch.setattr(decoding, "_PIECE", 7)
    monkeypatch.setattr(cells, "_PIECE", 7)
    words = [f"{'é' * (n % 5)}té" for n in range(40)]
    path = tmp_path / "a.csv"
    path.write_bytes(end.join(["word,n", *(f"{word},1" for word in words)]).encode(encoding))
    assert read_tables(path, encoding=encoding)[0].text("word").tolist() == words


def test_a_bad_byte_in_a_later_piece_is_named_by_its_line(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "_PIECE", 7)
    monkeypatch.setattr(decoding, "_SAMPLE", 60)
    path = tmp_path / "a.csv"
    path.write_bytes(b"word,n\n" + "été,1\n".encode() * 30 + b"\xe9t,1\n")
    with pytest.raises(replay.InputError, match="line 32: this is not text in utf-8"):
        read_table(path)
