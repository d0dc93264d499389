"""Records of choices that describe themselves.

One declaration gives the window's form, the command's options and the API's keywords, so the
three cannot disagree.
"""

import contextlib
import difflib
import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, Self, get_type_hints

import msgspec
from msgspec import Meta, inspect

from replay.errors import InputError

# The options whose items may hold commas, with how the command's help shows an item.
REPEATED = {
    "column": "OURS=THEIRS",
    "evidence": "COLUMN",
    "control": "COLUMN",
    "where": "NAME=VALUE",
    "wording": "PART=TEXT",
    "exclude_screens": "RULE",
    "exclude_participants": "RULE",
}


def about(
    title: str,
    description: str,
    choices: Iterable[str] = (),
    python: str = "",
    objects: tuple[type, ...] = (),
) -> Meta:
    """The labels of an option, to go in its annotation.

    `choices` are for names that come from a registry. `python` is the keyword's type in the API,
    where it takes more than text. Values of the types in `objects` are taken unchecked.
    """
    extra = {"choices": tuple(choices), "python": python, "objects": objects}
    return Meta(title=title, description=description, extra=extra)


@dataclass(frozen=True)
class Field:
    """One option of a record: its labels, type and default, and how a value is checked."""

    name: str
    title: str
    description: str
    kind: Any  # msgspec's description of the type
    default: Any
    annotation: Any
    choices: tuple[str, ...]
    python: str
    objects: tuple[type, ...]

    @property
    def flag(self) -> str:
        """The option's flag on the command line. A switch that is on by default has "--no-"."""
        return "--" + ("no-" if self.default is True else "") + self.name.replace("_", "-")

    @property
    def explanation(self) -> str:
        """The option's description in the Python API.

        A switch that is on by default is described by what its flag does, which is to turn it off.
        """
        return f"{self.title}: {'false to ' if self.default is True else ''}{self.description}."

    @property
    def repeated(self) -> bool:
        """Whether the flag is given once for each item, because the items may hold commas."""
        return self.name in REPEATED

    def arguments(self, value: Any) -> list[str]:
        """The command-line words that set this option to `value`."""
        if isinstance(value, bool):
            return [self.flag]
        if self.repeated:
            return [word for item in value for word in (self.flag, item)]
        text = ",".join(value) if isinstance(value, tuple) else str(value)
        text = text.removesuffix(".0") if isinstance(value, float) else text
        return [f"{self.flag}={text}"] if text.startswith("-") else [self.flag, text]

    def checked(self, value: Any) -> Any:
        """`value` converted to the option's type. Raises `InputError` if it will not do."""
        if isinstance(value, self.objects):
            return value
        try:
            value = msgspec.convert(self._coerce(value), self.annotation, dec_hook=decode_fraction)
            items = value if isinstance(value, tuple) else (value,)
            if self.choices and (wrong := [item for item in items if item not in self.choices]):
                raise InputError(f"there is no “{wrong[0]}”")
        except (InputError, msgspec.ValidationError, TypeError) as error:
            problem = str(error).partition(" - at `$")[0].rstrip(".")
            if self.choices:
                given = problem if isinstance(error, InputError) else f"there is no “{value}”"
                problem = f"{given}. Choose from: {', '.join(self.choices)}"
            raise InputError(f"{self.name}: {problem}.") from None
        return value

    def _coerce(self, value: Any) -> Any:
        """Accepts what people type: "4/11" or "0,5" for a number, "a,b" for a list."""
        if isinstance(self.kind, inspect.FloatType):
            return float(exact(value))
        if isinstance(self.kind, inspect.VarTupleType):
            return [str(item) for item in self._items(value) if item != ""]
        if isinstance(self.kind, inspect.StrType | inspect.CustomType):
            return os.fspath(value) if isinstance(value, os.PathLike) else str(value)
        if isinstance(self.kind, inspect.IntType):
            with contextlib.suppress(ValueError):
                return int(str(value))
        return value

    def _items(self, value: Any) -> Any:
        if isinstance(value, Mapping):  # a name may have several values
            lists = {k: v if isinstance(v, list | tuple | set) else [v] for k, v in value.items()}
            return [f"{name}={one}" for name, several in lists.items() for one in several]
        if not isinstance(value, str):
            return value
        one_item = self.repeated and self.name != "column"  # a column's own name may hold one
        return [value] if one_item else [item.strip() for item in value.split(",")]


class Options(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A frozen record of options, each of which is a field annotated with `about`."""

    def __post_init__(self) -> None:
        """However a record is made, its values are checked."""
        for name, field in self.fields().items():
            if (value := getattr(self, name)) is not field.default:
                msgspec.structs.force_setattr(self, name, field.checked(value))

    @classmethod
    def fields(cls, *only: str) -> dict[str, Field]:
        """The record's options by name: all of them, or those that `only` names."""
        return {name: _fields(cls)[name] for name in only} if only else _fields(cls)

    @classmethod
    def taken_from(cls, keywords: dict[str, Any]) -> Self:
        """A record made from its own options among `keywords`, which are removed from there."""
        own = {name: keywords.pop(name) for name in cls.fields() if name in keywords}
        return cls().changed(**own)

    def changed(self, **changes: Any) -> Self:
        """A copy of the record with these options changed. Their names and values are checked."""
        refuse_unknown(changes, self.fields())
        return type(self)(**self.as_keywords() | changes)

    def as_keywords(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)

    def differences(self, other: Self) -> list[str]:
        """The names of the options that have another value in `other`."""
        return [n for n in self.__struct_fields__ if getattr(self, n) != getattr(other, n)]

    def arguments(self, *unless: Self) -> list[str]:
        """The command-line words that give this record's choices.

        An option is left out if it has its default, and has that in every record in `unless` too.
        """
        names = dict.fromkeys(
            n for other in (type(self)(), *unless) for n in self.differences(other)
        )
        return [word for n in names for word in self.fields()[n].arguments(getattr(self, n))]


@cache
def _fields(record: type[Options]) -> dict[str, Field]:
    info: Any = inspect.type_info(record)
    annotations, found = get_type_hints(record, include_extras=True), {}
    for field in info.fields:
        labels, extra, kind = field.type.extra_json_schema, field.type.extra, field.type.type
        found[field.name] = Field(
            field.name,
            labels["title"],
            labels["description"],
            kind,
            field.default,
            annotations[field.name],
            extra["choices"] or getattr(getattr(kind, "item_type", kind), "values", ()),
            extra["python"],
            extra["objects"],
        )
    return found


def refuse_unknown(given: Iterable[str], known: Collection[str], where: str = "") -> None:
    """Raise `InputError`, with advice, if a given option's name is not a known one.

    `where` names what takes the options, as in "of simulate".
    """
    for name in given:
        if name not in known:
            advice = nearest(name, known).strip() or f"There are: {', '.join(known)}."
            raise InputError(f"There is no option “{name}”{where and ' ' + where}. {advice}")


def nearest(name: str, known: Collection[str]) -> str:
    """A question that suggests the known names close to a mistyped `name`, or "" if none is."""
    near = [other for other in known if other.startswith(name)]
    near = near or difflib.get_close_matches(name, known, cutoff=0.75)
    return f"Did you mean {' or '.join(f'“{other}”' for other in near)}? " if near else ""


def refuse_unused(given: Collection[str], unused: Iterable[str], reason: str) -> None:
    """Raise `InputError` if one of the `unused` options was given, as it could have no effect.

    `reason` ends the sentence "The option does not apply …".
    """
    for name in unused:
        if name in given:
            raise InputError(f"The option “{name}” does not apply {reason}. Leave it out.")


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
    """msgspec's hook for decoding a `Fraction`, which it does not know."""
    return exact(value)
