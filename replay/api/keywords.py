"""Giving a function the options of records as its keywords, which are so declared only once.

`scripts/write_api.py` writes the same signatures out for editors and for the manual.
"""

import functools
import inspect
import os
import textwrap
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from msgspec import inspect as kinds

from replay.notebook import notebook_progress
from replay.options import Field, refuse_unknown

FilePath = str | os.PathLike[str]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_PROGRESS = """progress : callable, optional
    Called with the share that is done and a few words. It may raise to cancel.
"""
_PLAIN_TYPES: dict[type, str] = {
    kinds.BoolType: "bool",
    kinds.IntType: "int",
    kinds.FloatType: "float",
    kinds.StrType: "str",
    kinds.CustomType: "Fraction | float | str",
}


def keywords(
    *groups: dict[str, Field],
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """The function's `**options` takes these and no others. Its signature and docstring say so."""
    fields = {name: field for group in groups for name, field in group.items()}

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        signature = inspect.signature(function)
        own = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
        signature = signature.replace(parameters=[*own, *map(_parameter, fields.values())])

        @functools.wraps(function)
        def checked(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
            refuse_unknown(options, signature.parameters, f"of {function.__name__}")
            if "progress" in signature.parameters and "progress" not in options:
                with notebook_progress() as options["progress"]:
                    return function(*arguments, **options)
            return function(*arguments, **options)

        entries = [_PROGRESS] if "progress" in signature.parameters else []
        entries += map(_entry, fields.values())
        checked.__doc__ = _with_parameters(inspect.getdoc(function) or "", "".join(entries))
        described: Any = checked
        described.__signature__, described.options = signature, fields
        return checked

    return decorate


def python_type(field: Field) -> str:
    if field.python:
        return field.python
    names = f"Literal[{', '.join(map(repr, field.choices))}]" if field.choices else ""
    if isinstance(field.kind, kinds.VarTupleType):
        return f"str | Sequence[{names or 'str'}]"
    return names or _PLAIN_TYPES[type(field.kind)]


def _parameter(field: Field) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(field.name, kind, default=field.default, annotation=python_type(field))


def _entry(field: Field) -> str:
    kind = "{" + ", ".join(map(repr, field.choices)) + "}" if field.choices else python_type(field)
    default = repr(field.default) if isinstance(field.default, str) else field.default
    text = textwrap.fill(field.explanation, 88, initial_indent="    ", subsequent_indent="    ")
    return f"{field.name} : {kind}, default {default}\n{text}\n"


def _with_parameters(docstring: str, entries: str) -> str:
    """The docstring with these entries at the end of its Parameters section."""
    end = docstring.index("\n\n", docstring.index("Parameters\n---")) + 1
    return docstring[:end] + entries + docstring[end:]
