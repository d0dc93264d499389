"""Writes replay/__init__.pyi and docs/api.md from the public functions and their options.

Run it after changing any of them. A test fails while either file is out of date.
"""

import inspect
import re
import textwrap
from pathlib import Path
from typing import Any

import replay
from replay.api.keywords import python_type
from replay.options import Field

ROOT = Path(__file__).resolve().parents[1]
PUBLIC = {name: getattr(replay, name) for name in replay.__all__ if name != "__version__"}
FUNCTIONS = {name: found for name, found in PUBLIC.items() if inspect.isfunction(found)}
CLASSES = {name: found for name, found in PUBLIC.items() if inspect.isclass(found)}
STUB_HEAD = """# Written by scripts/write_api.py, for editors and type checkers. Do not edit.
# ruff: noqa: E501, I001
# fmt: off
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Literal

import pandas as pd

from replay.analysis.design import Design
from replay.api.keywords import FilePath
from replay.api.studies import Source
from replay.formats.goal_texts import Texts
from replay.importing.assembly import Imported
from replay.progress import Progress
from replay.version import __version__ as __version__
"""
MANUAL_HEAD = """# Python reference

This page is made from the docstrings by `scripts/write_api.py`.
[The command and the API](commands.md) has a tour. Keywords are the command's options, with
underscores, and `help(replay.figure)` or an editor shows each in place.
"""


def own_signature(function: Any) -> tuple[list[str], str]:
    """The parameters and the return type, as the source spells them."""
    source = inspect.getsource(function)
    head = re.search(r"(?s)def \w+\((.*?)\) -> (.*?):\n", source)
    assert head
    listed = re.split(r",\s*(?![^\[]*\])", head[1].strip().rstrip(","))
    return [one for one in listed if not one.startswith("**")], head[2].strip('"')


def stub() -> str:
    lines = [f"from {kind.__module__} import {name} as {name}" for name, kind in CLASSES.items()]
    for name, function in FUNCTIONS.items():
        own, result = own_signature(function)
        parameters = [one.replace("= silent", "= ...") for one in own]
        parameters += ["*"] if function.options and "*" not in own else []
        parameters += [f"{f.name}: {python_type(f)} = ..." for f in function.options.values()]
        lines += ["", f"def {name}(", *(f"    {one}," for one in parameters), f") -> {result}:"]
        lines.append(textwrap.indent(f'"""{function.__doc__}\n"""', "    "))
    return STUB_HEAD + "\n".join(lines) + "\n"


def sections(docstring: str) -> list[str]:
    """A numpydoc docstring as paragraphs of Markdown."""
    summary, *rest = re.split(r"\n\n(\w+)\n-+\n", inspect.cleandoc(docstring))
    parts = [summary]
    for title, body in zip(rest[::2], rest[1::2], strict=True):
        if title == "Examples":
            parts.append(f"```pycon\n{body.replace('  # doctest: +SKIP', '')}\n```")
            continue
        items = []
        for entry in re.split(r"\n(?! )", body):
            head, *text = entry.split("\n")
            name, _, kind = head.partition(" : ")
            label = f"`{name}`" + (kind and f" ({kind})")
            items.append(": ".join(filter(None, [label, " ".join(map(str.strip, text))])))
        parts += [f"**{title}**", "\n".join(f"- {item}" for item in items)]
    return parts


def option_table(fields: list[Field]) -> str:
    rows = ["| Keyword | Default | Meaning |", "|---|---|---|"]
    for field in fields:
        default = ",".join(field.default) if isinstance(field.default, tuple) else field.default
        choices = f" One of: {', '.join(field.choices)}." if field.choices else ""
        shown = "" if default == "" else f"`{default}`"
        rows.append(f"| `{field.name}` | {shown} | {field.explanation}{choices} |")
    return "\n".join(rows)


def manual() -> str:
    """Keywords are listed in full once, under the first function that takes them."""
    parts, listed_under = [MANUAL_HEAD.strip()], dict[tuple[str, str], str]()
    for name, function in FUNCTIONS.items():
        own = [
            re.sub(r":[^=]*?( = |$)", lambda m: m[1].strip(), p) for p in own_signature(function)[0]
        ]
        call = ", ".join([*own, "**keywords"] if function.options else own)
        call = call.replace("=silent", "=…")
        parts += [f"## {name}", f"`replay.{name}({call})`", *sections(function.__wrapped__.__doc__)]
        new, earlier = [], dict[str, list[str]]()
        for field in function.options.values():
            home = listed_under.setdefault((field.name, field.description), name)
            if home == name:
                new.append(field)
            else:
                earlier.setdefault(home, []).append(f"`{field.name}`")
        parts += [option_table(new)] if new else []
        parts += [
            f"As in [{home}](#{home}): {', '.join(names)}." for home, names in earlier.items()
        ]
    for name, kind in CLASSES.items():
        parts += [f"## {name} class", *sections(kind.__doc__)]
    return "\n\n".join(parts) + "\n"


FILES = {ROOT / "replay" / "__init__.pyi": stub, ROOT / "docs" / "api.md": manual}

if __name__ == "__main__":
    for path, write in FILES.items():
        path.write_text(write(), "utf-8", newline="\n")
