"""A figure's look, ready-made or saved to a file, for use again. Without Qt."""

from pathlib import Path
from typing import Any

import msgspec

from replay.errors import InputError
from replay.formats.output import replacing
from replay.options import refuse_unknown
from replay.plotting.figure_options import (
    LOOK,
    PAPER_FIGURES,
    USUAL_LAYERS,
    FigureOptions,
    PaperFigure,
)

_FOR_PRINT = tuple(layer for layer in USUAL_LAYERS if layer != "recorded")
STYLES: dict[str, dict[str, Any]] = {
    "journal": {"titles": False, "caption": True, "dpi": 600, "layers": _FOR_PRINT}
}
# What suits any screen of any study. Panels, moments and the author's words belong to one figure.
IN_A_STYLE = (*LOOK, "crop", "beside", "layers", "numbers", "fade")
_VERSION = 1


class _StyleFile(msgspec.Struct, forbid_unknown_fields=True):
    replay_style: int  # the format's version
    options: dict[str, Any]


def read(name: str | Path) -> dict[str, Any]:
    """The options of one of `STYLES`, or of a file that `write` made."""
    if name in STYLES:
        return dict(STYLES[str(name)])
    if not Path(name).is_file():
        raise InputError(
            f"There is no style “{name}”. Choose {' or '.join(STYLES)}, or a saved style's file."
        )
    try:
        saved = msgspec.json.decode(Path(name).read_text("utf-8-sig"), type=_StyleFile)
        if saved.replay_style > _VERSION:
            raise InputError("it was saved by a newer Replay. Update Replay to use it.")
        refuse_unknown(saved.options, IN_A_STYLE, "in a style")
        FigureOptions().changed(**saved.options)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{name} is not a saved style ({error}). Save the style again.") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return saved.options


def of_presets(presets: PaperFigure) -> dict[str, Any]:
    """The options that a style and a paper's figure stand for. Where both set one, the paper's
    figure wins."""
    style = read(presets.style) if presets.style else {}
    return style | PAPER_FIGURES.get(presets.paper, {})


def write(options: FigureOptions, path: Path) -> None:
    """Saves the options' look as a style file. It replaces only another style, so that a slip
    cannot lose a study's replay.json."""
    if path.suffix.lower() != ".json":
        raise InputError(f"{path}: a style's name ends in .json.")
    if path.exists() and b'"replay_style"' not in path.read_bytes():
        raise InputError(f"{path} is there already, and is not a style. Choose another name.")
    style = _StyleFile(_VERSION, {name: getattr(options, name) for name in IN_A_STYLE})
    with replacing(path) as scratch:
        scratch.write_bytes(msgspec.json.format(msgspec.json.encode(style)) + b"\n")
