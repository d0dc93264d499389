import gzip
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import replay
from replay.formats import corpus, spaces
from replay.progress import silent
from replay.semantics import calibration, lsa, svd
from replay.semantics.space import unit

VECTORS = {
    "Été": [9, 9, 9],
    "été": [1, 0.5, 0],
    "Paris": [0, -2, 1.5],
    "null": [3, 0, 0],
    "other": [1, 1, 1],
}
LINES = "".join(f"{word} {' '.join(map(str, vector))}\n" for word, vector in VECTORS.items())
FILES = {
    "word2vec": f"5 3\n{LINES}".encode(),
    "fasttext": f"5 3\n{LINES}".replace("\n", " \r\n").encode(),
    "glove": (LINES + ". . . 1 2 3\n").encode(),
    "gzip": gzip.compress(f"5 3\n{LINES}".encode()),
    "binary": b"5 3\n"
    + b"".join(
        w.encode() + b" " + np.array(v, "<f4").tobytes() + b"\n" for w, v in VECTORS.items()
    ),
    "r": ('"","V1","V2","V3"\n' + LINES.replace(" ", ",")).encode(),
    "r2": ('"";"V1";"V2";"V3"\n' + LINES.replace(" ", ";").replace(".", ",")).encode("cp1252"),
    "r-table": (
        '"V1" "V2" "V3"\n'
        + "".join(f'"{line}\n'.replace(" ", '" ', 1) for line in LINES.splitlines())
    ).encode(),
    "windows": f"5 3\n{LINES}".encode("cp1252"),
    "titled": (
        "My space,,,\nword,d1,d2,d3,\n" + LINES.replace(" ", ",").replace("\n", ",\n")
    ).encode(),
    "matlab": LINES.replace(" ", ",").encode(),
    "matlab-table": ("Row,d1,d2,d3\n" + LINES.replace(" ", ",")).encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_other_programs_vectors_are_used_as_they_are_and_only_as_needed(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    space = spaces.read(tmp_path / name, spaces.keys_of(["ÉTÉ,", "paris-null"]))
    assert space.vectors(["été", "paris", "null"]).tolist() == [
        VECTORS[w] for w in ("été", "Paris", "null")
    ]
    assert len(space.index) == 3
    assert len(space.checksum) == 64


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pickle.dumps(VECTORS), "pickle"),
        (b"2 3\nparis 1 2\n", "line 2"),
        (FILES["binary"][:-20], "ends after"),
        (b"PK\3\4junk", "not a space"),
        (b"just some prose\n", "not word vectors"),
    ],
)
def test_bad_vector_files(tmp_path, content, message):
    (tmp_path / "v").write_bytes(content)
    with pytest.raises(replay.InputError, match=message):
        spaces.open_space("v", {"paris": 1}, tmp_path)


@given(st.sampled_from(list(FILES.values())), st.integers(0, 120))
def test_a_cut_file_gives_a_space_or_the_error(tmp_path, content, length):
    (tmp_path / "v").write_bytes(content[:length])
    try:
        assert np.isfinite(spaces.open_space("v", {"été": 1}, tmp_path).table).all()
    except replay.InputError as error:
        assert str(tmp_path) in str(error)


def test_a_header_of_column_numbers_is_no_word(tmp_path):
    (tmp_path / "v.csv").write_text("word,0,1,2,3\nword,5,6,7,8\n")
    assert spaces.open_space("v.csv", {"word": 1}, tmp_path).vectors(["word"]).tolist() == [
        [5, 6, 7, 8]
    ]


def test_a_space_file_of_version_1_keeps_opening(tmp_path):
    np.savez(
        tmp_path / "v.npz",
        version=1,
        words=np.frombuffer(b"a\nb", np.uint8),
        q=np.array([[2, 0], [0, 4]], np.int8),
        scale=np.array([0.5, 2], np.float32),
    )
    assert spaces.open_space("v.npz", {}, tmp_path).vectors(["a b"]).tolist() == [[1, 8]]


def topics(count=600):
    rng = np.random.default_rng(0)
    return [
        " ".join(
            [*(f"{'abcdefgh'[n % 8]}word{k}" for k in rng.integers(12, size=9)), "the", "The."]
        )
        for n in range(count)
    ]


@pytest.mark.parametrize(
    ("separator", "encoding"), [("\n", "utf-8"), ("\r\n\r\n", "cp1252"), ("\n \n", "utf-16")]
)
def test_a_passage_is_a_paragraph(tmp_path, separator, encoding):
    wrapped = [
        text.replace(" ", "\n") if separator != "\n" else text
        for text in ["été un", "deux trois", "fin"]
    ]
    (tmp_path / "a.txt").write_bytes(separator.join(wrapped).encode(encoding))
    assert [text.split() for batch in corpus.passages(tmp_path, silent) for text in batch] == [
        ["été", "un"],
        ["deux", "trois"],
        ["fin"],
    ]


def test_log_entropy_weights():
    terms, _, matrix, weight = lsa.weighted(lsa.count([["a a b rare", "a b", "a b", "b"]]))
    expected = 1 - (0.5 * np.log(2) + 0.5 * np.log(4)) / np.log(4)
    assert terms == ["a", "b"]
    assert weight.tolist() == pytest.approx([expected, 0], abs=1e-6)
    assert matrix[0, 0] == pytest.approx(np.log(3) * expected)


def test_the_solver_finds_the_subspace_of_an_exact_svd():
    rng = np.random.default_rng(0)
    matrix = (
        (sparse.random_array((900, 2100), density=0.02, rng=rng) * (1 / np.arange(1, 2101) ** 0.3))
        .tocsr()
        .astype(np.float32)
    )
    exact = np.linalg.svd(matrix.toarray(), full_matrices=False)[2][:40]
    assert (
        np.linalg.svd(exact @ svd.leading_vectors(matrix, 40, 0, silent), compute_uv=False).min()
        > 0.999
    )


@pytest.mark.parametrize(("name", "fold_in"), [("lsa.npz", "centred"), ("lsa.txt", "textbook")])
def test_training_finds_the_topics_and_is_repeatable(tmp_path, run, name, fold_in):
    (tmp_path / "corpus.txt").write_text("\n".join(topics()))
    made = []
    for folder in "ab":
        assert (
            run(
                "space",
                "train",
                tmp_path / "corpus.txt",
                "--out",
                tmp_path / folder / name,
                "--dimensions",
                8,
                "--fold-in",
                fold_in,
            )[0]
            == 0
        )
        made.append(spaces.read(tmp_path / folder / name, {"aword1", "aword2", "bword1"}))
    goal, like, unlike = unit(made[0].vectors(["aword1", "aword2", "bword1"]))
    assert goal @ like > 0.9
    assert abs(goal @ unlike) < 0.2
    assert made[0].checksum == made[1].checksum


def test_a_corpus_too_small_to_mean_anything(tmp_path, run):
    (tmp_path / "corpus.txt").write_text("\n".join(topics(50)))
    status, _, err = run("space", "train", tmp_path / "corpus.txt", "--out", tmp_path / "lsa.npz")
    assert status == 2
    assert "too small" in err
    assert not ((tmp_path / "lsa.npz").exists())


def test_calibration_brings_unrelated_text_to_zero(example, tmp_path):
    english = spaces.bundled("en")
    words = list(english.index)[:6000]
    raw = replay.Space.of(
        dict(zip(words, unit(english.vectors(words))[:, :100] + 0.05, strict=True))
    )
    spaces.write(raw, tmp_path / "raw.txt")
    assert calibration.check_space(raw, example.tables).needs_calibration
    replay.calibrate_space(tmp_path / "raw.txt", tmp_path / "fixed.npz")
    assert (
        abs(
            calibration.check_space(
                spaces.read(tmp_path / "fixed.npz", set()), example.tables
            ).unrelated
        )
        < 0.05
    )


def test_designing_stimuli():
    found = replay.design_stimuli(
        {
            "mountain tourism": [
                "Skiers and hikers fill the alpine resorts",
                "Send the xqzt tax form today" + " send the tax form today" * 3,
            ]
        }
    )
    table = found.paragraphs
    assert table["class"].tolist() == ["strong", "weak"]
    assert table["unknown"].tolist() == [0, 1]
    assert found.curves["sim"].iloc[-1] == table["sim"][1]
    curve = found.curves.query("paragraph == 2")
    crossed = abs(table["sim"][0] - curve["sim"]) > 1.768 - 0.09 * curve["rank"]
    assert table["stop_after_best"][1] == curve["rank"][crossed].iloc[0]
