"""Making a space for another language. The encoder itself is an extra, so a fake stands in."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

import replay
from replay.formats import goal_texts
from replay.progress import Cancelled
from replay.semantics import encoder

COMMON = [f"{a}{b}wort" for a in "zyxwvutsrqponm" for b in "abcdefghijklmn"]


@pytest.fixture
def fake(monkeypatch):
    def encode(words, **_):
        return np.array([np.random.default_rng(list(w.encode())).normal(size=8) for w in words])

    def tokenizer(words):
        return {"input_ids": [word[:: len(word) % 3 + 1] for word in words]}

    shares = {w: 0.01 / n for n, w in enumerate([*COMMON, "strasse", "00", "τησ"], 1)}
    wordfreq = SimpleNamespace(get_frequency_dict=lambda _: shares)
    monkeypatch.setitem(sys.modules, "wordfreq", wordfreq)
    monkeypatch.setattr(encoder, "_LIBRARIES", ())
    made = SimpleNamespace(encode=encode, tokenizer=tokenizer)
    monkeypatch.setattr(encoder, "_encoder", lambda _: made)
    return made


def test_each_word_gets_its_own_vector(fake):
    vectors = encoder._encoded(words := ["a", "bbb", "cc", *COMMON * 2], fake, lambda *_: None)
    assert (vectors == fake.encode(words)).all()


def test_the_space_has_the_common_words_and_those_of_the_texts(fake, run, tmp_path):
    (texts := tmp_path / "texts.txt").write_text("Straße\nBerghütte-Straße της aawort.", "utf-8")
    out = tmp_path / "de.npz"
    assert run("space", "make", "German", "--out", out, "--texts", texts)[0] == 0
    found = replay.design_stimuli(texts, space=out).curves
    assert found["cosine"].notna().all()
    assert found["cosine"][0] > 0.1  # the word has the goal as a part


def test_a_cancel_leaves_no_file(fake, tmp_path):
    def progress(share, doing):
        if "Encoding" in doing:
            raise Cancelled

    with pytest.raises(Cancelled):
        replay.make_space("de", tmp_path / "de.npz", progress=progress)
    assert not list(tmp_path.iterdir())


def test_an_unknown_language_or_a_missing_extra_is_named(run, monkeypatch, tmp_path):
    monkeypatch.setattr(encoder, "_LIBRARIES", ("not_installed",))
    for language, remedy in (("xx", "de (German)"), ("de", "pip install sentence-transformers")):
        status, _, error = run("space", "make", language, "--out", tmp_path / "x.npz")
        assert (status, remedy in error) == (2, True)


def test_no_stop_is_predicted_past_the_end_of_a_paragraph():
    texts = {
        goal: [" ".join(text.split()[: 8 + 3 * n]) for n, text in enumerate(some)]
        for goal, some in goal_texts.example().items()
    }
    found = replay.design_stimuli(texts).paragraphs
    for stop in (found["stop_alone"], found["stop_after_best"]):
        assert stop.notna().any() and stop.isna().any()
        assert not (stop > found["words"]).any()


def test_chinese_is_designed_word_by_word():
    space = replay.Space.of({"高山": [1, 0], "游客": [1, 1], "法律": [0, 1]})
    found = replay.design_stimuli({"高山": ["高山游客的法律。"]}, space=space)
    assert found.curves["word"].tolist() == ["高山", "游客", "的", "法律。"]
