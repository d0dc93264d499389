"""A space for another language: its commonest words, through a multilingual sentence encoder.

The libraries are the optional extra `languages`, and the encoder is fetched from its hub once.
"""

import importlib.util
import io
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from tqdm import tqdm

from replay.errors import InputError
from replay.progress import Progress, part
from replay.semantics import calibration, tokens
from replay.semantics.space import Space

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDS = 50_000
# Those for which wordfreq has frequencies, and on which the encoder was trained.
LANGUAGES = {
    "ar": "Arabic", "bg": "Bulgarian", "ca": "Catalan", "zh": "Chinese", "cs": "Czech",
    "da": "Danish", "nl": "Dutch", "en": "English", "fi": "Finnish", "fr": "French",
    "de": "German", "el": "Greek", "he": "Hebrew", "hi": "Hindi", "hu": "Hungarian",
    "id": "Indonesian", "it": "Italian", "ja": "Japanese", "ko": "Korean", "lv": "Latvian",
    "lt": "Lithuanian", "mk": "Macedonian", "ms": "Malay", "nb": "Norwegian", "fa": "Persian",
    "pl": "Polish", "pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "sh": "Serbo-Croatian",
    "sk": "Slovak", "sl": "Slovenian", "es": "Spanish", "sv": "Swedish", "tr": "Turkish",
    "uk": "Ukrainian", "ur": "Urdu", "vi": "Vietnamese",
}  # fmt: skip
_LIBRARIES = ("sentence_transformers", "wordfreq")
_WEIGHTS = "model.safetensors"
_BATCH = 256  # words; about half a second's work, after which a cancel is heard


def language_code(language: str) -> str:
    """The code of a language that is given by its code or its English name."""
    for code, name in LANGUAGES.items():
        if language.strip().lower() in (code, name.lower()):
            return code
    known = ", ".join(f"{code} ({name})" for code, name in LANGUAGES.items())
    raise InputError(
        f"No space can be made for “{language}”. Train one on a corpus (`replay space train`), or "
        f"choose one of: {known}."
    )


def make(language: str, keep: Iterable[str], progress: Progress) -> Space:
    """A calibrated space of the language's commonest words, and of the tokens in `keep`."""
    if not all(map(importlib.util.find_spec, _LIBRARIES)):
        raise InputError(
            "Making a space needs two more libraries. Install them where Replay is installed, "
            "with: python -m pip install sentence-transformers wordfreq"
        )
    progress(0, "Listing the words")
    frequency = _frequencies(language, keep)
    words = list(frequency)
    vectors = _encoded(words, _encoder(part(progress, 0.02, 0.2)), part(progress, 0.2, 0.95))
    progress(0.95, "Calibrating")
    index = {word: row for row, word in enumerate(words)}
    space = Space(language, "", index, vectors, np.ones(len(words)))
    # As counts in a text of a billion words.
    return calibration.calibrated(space, {word: 1e9 * share for word, share in frequency.items()})


def _frequencies(language: str, keep: Iterable[str]) -> dict[str, float]:
    """Each word's share of running text, under its key in a space; the commonest first."""
    import wordfreq

    listed: dict[str, float] = {}
    for word, share in wordfreq.get_frequency_dict(language).items():
        # wordfreq spells the Greek final sigma as any other.
        if _is_plain(key := tokens.key(re.sub("σ$", "ς", word))):
            listed.setdefault(key, share)
    parts = (word for token in keep for word in tokens.parts(tokens.key(token)))
    own = {tokens.spellings(word)[-1] for word in parts if not tokens.unspaced(word)}
    wanted = [*list(listed)[:WORDS], *sorted(filter(_is_plain, own))]
    return {word: listed.get(word, 0) for word in wanted}


def _is_plain(key: str) -> bool:
    """Whether it is one run of letters, with any vowel signs."""
    return key[:1].isalpha() and tokens.parts(key) == [key] and not any(map(str.isdigit, key))


def _encoder(progress: Progress) -> Any:
    progress(0, "Loading the encoder")
    from huggingface_hub import hf_hub_download
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()  # Replay shows its own

    class Download(tqdm):  # type: ignore[type-arg]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), file=io.StringIO())

        def update(self, n: float = 1) -> None:
            super().update(n)
            progress(min(self.n / (self.total or np.inf), 1), "Fetching the encoder (470 MB)")

    try:
        hf_hub_download(ENCODER, _WEIGHTS, tqdm_class=Download)
        return SentenceTransformer(ENCODER, device="cpu")
    except OSError as error:
        raise InputError(
            f"The encoder {ENCODER} could not be fetched from Hugging Face. Check the network "
            f"connection, and try again. ({error})"
        ) from None


def _encoded(words: list[str], encoder: Any, progress: Progress) -> Any:
    """(words, dimensions) the encoder's vector for each word.

    Words of a length are encoded together, as a batch is padded to its longest.
    """
    order = np.argsort([len(ids) for ids in encoder.tokenizer(words)["input_ids"]], kind="stable")
    batches = []
    for start in range(0, len(words), _BATCH):
        progress(start / len(words), "Encoding the words")
        batch = [words[n] for n in order[start : start + _BATCH]]
        batches.append(encoder.encode(batch, batch_size=_BATCH, show_progress_bar=False))
    return np.concatenate(batches)[np.argsort(order)]
