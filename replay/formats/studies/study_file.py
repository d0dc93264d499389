"""replay.json: a study's settings, corrections and notes, kept beside its tables."""

from pathlib import Path

import msgspec
import numpy as np

from replay.errors import InputError
from replay.formats.decoding import read_text
from replay.formats.output import replacing
from replay.options import decode_fraction
from replay.study.corrections import Corrections
from replay.study.settings import Settings
from replay.study.study import Study
from replay.study.tables import Tables

NAME = "replay.json"
# Versions 2 and 3 only added keys, each with a default that means what the version before did.
VERSION = 3


class _Version(msgspec.Struct):
    version: int


class Saved(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: int = VERSION
    settings: Settings = msgspec.field(default_factory=Settings)
    corrections: Corrections = msgspec.field(default_factory=Corrections)

    @staticmethod
    def of(study: Study) -> "Saved":
        return Saved(VERSION, study.settings, study.corrections.with_recordings(study.tables))

    def matched(self, tables: Tables) -> "Saved":
        """As `of` would give it, once it was loaded with these tables."""
        corrections = self.corrections.matched(tables).with_recordings(tables)
        return msgspec.structs.replace(self, corrections=corrections)


def read(folder: Path) -> Saved:
    path = folder / NAME
    if not path.exists():
        return Saved()
    text = read_text(path)
    try:
        if (version := msgspec.json.decode(text, type=_Version).version) > VERSION:
            raise InputError(
                f"{path}: a later Replay wrote this (format {version}). Upgrade Replay."
            )
        saved = msgspec.json.decode(text, type=Saved, dec_hook=decode_fraction)
        return msgspec.structs.replace(saved, version=VERSION)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}. Correct it, or move it away to start afresh.") from None


def write(folder: Path, saved: Saved, name: str = NAME) -> None:
    with replacing(folder / name) as scratch:
        scratch.write_bytes(to_json(saved))


def to_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value, enc_hook=_plain), indent=2) + b"\n"


def _plain(value: object) -> object:
    """For JSON: NumPy's numbers as numbers, and a fraction as its text."""
    return value.item() if isinstance(value, np.generic) else str(value)
