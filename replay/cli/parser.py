"""An argument parser whose options come from the same records as the window's forms."""

import argparse
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

from replay.errors import InputError
from replay.options import REPEATED, Field, Options, nearest


class CommandParser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An option that is not given is absent, so that a study's saved settings stand.
        super().__init__(argument_default=argparse.SUPPRESS, allow_abbrev=False, **options)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Each command refuses what it does not know, so that it can suggest its own options."""
        found, unknown = super().parse_known_args(args, namespace)
        if unknown and unknown[0].startswith("--"):
            flag = unknown[0].partition("=")[0]
            advice = nearest(flag, self._option_string_actions)
            raise InputError(f"There is no option {flag}. {advice}See `{self.prog} --help`.")
        return found, unknown

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")

    def add_commands(self, commands: Mapping[str, str]) -> dict[str, "CommandParser"]:
        """Adds sub-commands, from their names and a line on each, and gives their parsers."""
        choice = self.add_subparsers(
            title="commands", prog=self.prog, required=True, metavar="COMMAND"
        )
        parsers = {}
        for name, about in commands.items():
            one = choice.add_parser(name, help=about, description=f"{about[0].upper()}{about[1:]}.")
            one.set_defaults(command=one.prog.removeprefix("replay "))
            parsers[name] = one
        return parsers

    def add_record(self, title: str, record: type[Options], only: Iterable[str] = ()) -> None:
        group = self.add_argument_group(title)
        for name, field in record.fields(*only).items():
            group.add_argument(field.flag, dest=name, help=_help(field), **_how(field))

    def add_switch(self, flag: str, about: str) -> None:
        self.add_argument(flag, action="store_true", help=about)

    def add_study(self) -> None:
        about = "a study's folder (default: the example)"
        self.add_argument("study", nargs="?", default=None, metavar="STUDY", help=about)

    def add_out(self, kind: str, about: str = "where to write") -> None:
        self.add_argument("--out", required=True, metavar=kind, help=about)


def _help(field: Field) -> str:
    message = field.description + (f": {', '.join(field.choices)}" if field.choices else "")
    default = ",".join(field.default) if isinstance(field.default, tuple) else field.default
    message += f" (default: {default})" if default and default is not True else ""
    return message.replace("%", "%%")


def _how(field: Field) -> dict[str, Any]:
    if isinstance(field.default, bool):
        return {"action": "store_const", "const": not field.default}
    if field.repeated:
        return {"action": "append", "metavar": REPEATED[field.name]}
    return {"metavar": "A,B" if isinstance(field.default, tuple) else "VALUE"}
