"""Records of choices that describe themselves.

One declaration gives the window's form, the command's options and the API's keywords, so the
three cannot disagree.
"""

import contextlib
import os
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, Self

import msgspec
from msgspec import Meta, inspect

from replay.errors import InputError


def about(title: str, description: str) -> Meta:
    return Meta(title=title, description=description)


@dataclass(frozen=True)
class Field:
    name: str
    title: str
    description: str
    kind: Any  # msgspec's description of the type
    default: Any

    @property
    def flag(self) -> str:
        return "--" + ("no-" if self.default is True else "") + self.name.replace("_", "-")

    @property
    def choices(self) -> tuple[str, ...]:
        return getattr(getattr(self.kind, "item_type", self.kind), "values", ())

    @property
    def repeated(self) -> bool:
        """Its items may hold commas, so each gets the flag anew."""
        return self.name == "column"

    def arguments(self, value: Any) -> list[str]:
        if isinstance(value, bool):
            return [self.flag]
        if self.repeated:
            return [word for item in value for word in (self.flag, item)]
        text = ",".join(value) if isinstance(value, tuple) else str(value)
        text = text.removesuffix(".0") if isinstance(value, float) else text
        return [f"{self.flag}={text}"] if text.startswith("-") else [self.flag, text]

    def coerce(self, value: Any) -> Any:
        """Accepts what people type: "4/11" or "0,5" for a number, "a,b" for a list."""
        if isinstance(self.kind, inspect.FloatType):
            return float(exact(value))
        if isinstance(self.kind, inspect.VarTupleType):
            items = [i.strip() for i in value.split(",")] if isinstance(value, str) else value
            return [str(item) for item in items if item != ""]
        if isinstance(self.kind, inspect.StrType | inspect.CustomType):
            return os.fspath(value) if isinstance(value, os.PathLike) else str(value)
        if isinstance(self.kind, inspect.IntType):
            with contextlib.suppress(ValueError):
                return int(str(value))
        return value


class Options(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    @classmethod
    def fields(cls) -> dict[str, Field]:
        return _fields(cls)

    @classmethod
    def taken_from(cls, keywords: dict[str, Any]) -> Self:
        """Removes this record's options from the keywords."""
        own = {name: keywords.pop(name) for name in cls.fields() if name in keywords}
        return cls().changed(**own)

    def changed(self, **changes: Any) -> Self:
        """A checked copy."""
        fields, values = self.fields(), {}
        for name, value in (self.as_keywords() | changes).items():
            if name not in fields:
                raise InputError(f"There is no option “{name}”. There are: {', '.join(fields)}")
            try:
                values[name] = fields[name].coerce(value)
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
        try:
            return msgspec.convert(values, type(self), dec_hook=decode_fraction)
        except msgspec.ValidationError as error:
            problem, _, place = str(error).partition(" - at `$.")
            name = place.rstrip("`").split("[")[0]
            if name in fields:
                choices = ", ".join(fields[name].choices)
                problem = f"{name}: {problem}" + (choices and f". Choose from: {choices}")
            raise InputError(problem) from None

    def as_keywords(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)

    def differences(self, other: Self) -> list[str]:
        return [n for n in self.__struct_fields__ if getattr(self, n) != getattr(other, n)]

    def arguments(self, *unless: Self) -> list[str]:
        """The command-line options that give these choices, unless they are the defaults (and
        those of every record in `unless`)."""
        names = dict.fromkeys(
            n for other in (type(self)(), *unless) for n in self.differences(other)
        )
        return [word for n in names for word in self.fields()[n].arguments(getattr(self, n))]


@cache
def _fields(record: type[Options]) -> dict[str, Field]:
    info: Any = inspect.type_info(record)
    found = {}
    for field in info.fields:
        labels = field.type.extra_json_schema
        found[field.name] = Field(
            field.name, labels["title"], labels["description"], field.type.type, field.default
        )
    return found


def exact(number: object) -> Fraction:
    """The number as it was typed: 0.1 is one tenth, and 4/11 is allowed."""
    text = str(number).strip().replace("−", "-").replace(",", ".")
    try:
        # Fraction would work out a power such as 1e999999999 in full.
        if len(text) > 200 or len(text.lower().partition("e")[2].lstrip("+-0")) > 2:
            raise ValueError
        return Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"“{number}” is not a number. Write it like 0.5 or 4/11.") from None


def decode_fraction(kind: type, value: object) -> Fraction:
    return exact(value)
