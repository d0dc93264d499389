"""A command as text that the user's shell takes apart into the same words."""

import re
import shlex
import sys
from collections.abc import Sequence

# After this word PowerShell passes the line on as cmd does. From cmd it arrives, and is ignored.
VERBATIM = "--%"
_PLAIN = re.compile(r"[\w\-./:\\=+]+")
# What PowerShell would change inside double quotes, or pass on in its own way.
_NOT_FOR_POWERSHELL = re.compile(r'[$`%"“”„]|\\$|^$')


def join(words: Sequence[str]) -> str:
    return join_for_windows(words) if sys.platform == "win32" else shlex.join(words)


def join_for_windows(words: Sequence[str]) -> str:
    """Quote a command's words so that it can be pasted into either cmd or PowerShell."""
    program, *arguments = (re.sub(r"[\r\n]", " ", word) for word in words)
    verbatim = [VERBATIM] if any(map(_NOT_FOR_POWERSHELL.search, arguments)) else []
    return " ".join([program, *verbatim, *map(_quote, arguments)])


def _quote(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    # Quotes do not stop %NAME%, but %"NAME"% is no variable. Backslashes escape a quote after them.
    pieces = (re.sub(r'(\\+)("|$)', r"\1\1\2", piece) for piece in word.split("%"))
    return "%".join(piece and '"' + piece.replace('"', '""') + '"' for piece in pieces) or '""'
