"""What a notebook displays of Replay's objects and of its long calls."""

import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from html import escape

from replay.progress import Progress, silent

_DELAY, _INTERVAL = 0.7, 0.2  # seconds before a bar shows, and between its changes


def summary_html(title: str, facts: Mapping[str, str], notice: str = "") -> str:
    """A heading over a list of named facts, without those that are empty. All are plain text."""
    rows = "".join(
        f'<b>{escape(name)}</b><span style="white-space:pre-line">{escape(fact)}</span>'
        for name, fact in facts.items()
        if fact
    )
    columns = "display:grid;grid-template-columns:max-content 1fr;gap:0.2em 1em;max-width:60em"
    # The classes keep a notebook from reading users' dollar signs as mathematics.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><b>{escape(title)}</b> <i>{escape(notice)}</i></p>"
        f'<div style="{columns}">{rows}</div></div>'
    )


@contextmanager
def notebook_progress() -> Iterator[Progress]:
    """A bar in the running cell, once the work has taken a while. Elsewhere, it is silent."""
    ipython = sys.modules.get("IPython")
    if not (ipython and hasattr(ipython.get_ipython(), "kernel")):
        yield silent
        return
    # Unlike a widget, an output that is updated needs no extension, and leaves nothing behind.
    output, shown, due = ipython.display.DisplayHandle(), False, time.monotonic() + _DELAY

    def show(share: float, doing: str) -> None:
        nonlocal shown, due
        if time.monotonic() >= due:
            bar = f'<progress value="{share:.3f}"></progress> {escape(doing)}'
            (output.update if shown else output.display)({"text/html": bar}, raw=True)
            shown, due = True, time.monotonic() + _INTERVAL

    try:
        yield show
    finally:
        if shown:
            output.update({"text/html": "", "text/plain": ""}, raw=True)
