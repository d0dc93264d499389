"""Finding a name again after a spreadsheet has saved it in its own way."""

import re
import unicodedata
from collections import defaultdict
from decimal import Decimal
from functools import cached_property

import pandas as pd

_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]*)?(e[-+]?[0-9]{1,3})?")


class Spellings:
    """Called with a name, gives the one among `names` that is meant, or else the name itself."""

    def __init__(self, names: "pd.Series[str] | pd.Index[str]") -> None:
        self.names = set(names.dropna().unique())

    def __call__(self, name: str) -> str:
        if name in self.names:
            return name
        others = self.like(name)
        return others[0] if len(others) == 1 else name

    def like(self, name: str) -> list[str]:
        """The other names that differ from it only as 007 does from 7, or true from TRUE."""
        return sorted(self._by_value.get(_value(name), set()) - {name})

    @cached_property
    def _by_value(self) -> dict[str | Decimal, set[str]]:
        found = defaultdict(set)
        for name in self.names:
            found[_value(name)].add(name)
        return found


def _value(name: str) -> str | Decimal:
    text = unicodedata.normalize("NFC", name).strip().casefold()
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else text
