"""What each command does: one call of the API, and a line to say so."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import replay
from replay.analysis import checks, methods
from replay.analysis.analysis import Analysis
from replay.cli import experiment_command, kantor_command
from replay.errors import InputError
from replay.fitting import report, verdict
from replay.formats import goal_texts, results
from replay.phrases import counted, number, quoted
from replay.progress import Progress, part
from replay.semantics import calibration
from replay.semantics.space import Space
from replay.study.study import Study


def analyze(progress: Progress, study: str | None, out: str, by: str = "", **settings: Any) -> str:
    loaded = _load(study, settings, part(progress, 0, 0.35))
    result = replay.analyze(loaded, progress=part(progress, 0.35, 0.6), **settings)
    replay.save_tables(result, out, by=by, progress=part(progress, 0.6, 1))
    sizes = np.diff(loaded.tables.presentations.offsets)
    fixations = counted(int(sizes[result.selected].sum()), "fixation")
    visits = counted(len(result.counted_visits), "visit")
    return _lines(f"{fixations} and {visits} written to {out}", *_basis(result))


def check(progress: Progress, study: str | None, **settings: Any) -> str:
    loaded = _load(study, settings, part(progress, 0, 0.5))
    result = replay.analyze(loaded, progress=part(progress, 0.5, 1), **settings)
    found, message = calibration.check_space(result.space, loaded.tables), list(_basis(result))
    if not math.isnan(found.unrelated):
        message.append(f"Unrelated text scores {number(found.unrelated)}.")
    if found.needs_calibration:
        message.append("The paper's constants presume about 0: see `replay space calibrate`.")
    return _lines(*message, f"{counted(len(checks.problems(result)), 'problem')} found.")


def figure(
    progress: Progress, study: str | None, out: str, all: bool = False, **options: Any
) -> str:
    if "format" in options and not all:
        raise InputError(
            "--format goes with --all. One figure takes its format from the name given to --out."
        )
    _draw_off_screen()
    loaded = _load(study, options, part(progress, 0, 0.1))
    if all:
        count = len(replay.figures(loaded, out, progress=part(progress, 0.1, 1), **options))
        return f"{counted(count, 'file')} written to {out}"
    replay.figure(loaded, out, progress=part(progress, 0.1, 1), **options)
    return f"Figure written to {out}"


def video(progress: Progress, study: str | None, out: str, **options: Any) -> str:
    _draw_off_screen()
    loaded = _load(study, options, part(progress, 0, 0.05))
    frames = replay.video(loaded, out, progress=part(progress, 0.05, 1), **options)
    return f"{counted(frames, 'frame')} written to {out}"


def share(progress: Progress, study: str | None, out: str, **options: Any) -> str:
    _draw_off_screen()
    loaded = _load(study, options, part(progress, 0, 0.1))
    page = replay.share(loaded, out, progress=part(progress, 0.1, 1), **options)
    whole = options.get("all") or {"participant", "trial"} <= set(options)
    advice = "" if whole else "It holds the first trial selected. For every one, add --all."
    return _lines(f"Replay of {page.describe()} written to {out}", advice)


def import_files(progress: Progress, files: list[str], out: str, **options: Any) -> str:
    imported = replay.import_files(files, out, progress=part(progress, 0, 0.7), **options)
    # Analysing warns of whatever would spoil the results.
    study = replay.load(out, progress=part(progress, 0.7, 0.9))
    result = replay.analyze(study, lines="nearest", progress=part(progress, 0.9, 1))
    message = f"Imported to {out}: {imported.summary}"
    return _lines(message, *imported.log.lines(), *_basis(result))


def fit(progress: Progress, study: str | None, out: str, **options: Any) -> str:
    _draw_off_screen()
    loaded = _load(study, options, part(progress, 0, 0.1))
    found = replay.fit(loaded, progress=part(progress, 0.1, 0.7), **options)
    replay.save_fit(found, out, progress=part(progress, 0.7, 1))
    said = verdict.headline(found.comparison), report.findings(found), report.reproduced(found)
    findings = _lines(*said, _excluded(found.analysis))
    tables = kantor_command.tables(found.comparison, found.paper)
    if found.interactions:
        table = report.differences_table(found).to_string(index=False)
        tables += f"\n\nOdds ratios by {found.options.differs_by}, with 95% intervals\n{table}"
    if found.sensitivity is not None:
        table = report.sensitivity_table(found).to_string(index=False)
        tables += f"\n\n{report.SENSITIVITY}\n{table}"
    if found.groups:
        tables += f"\n\n{report.BY_VALUE}\n{report.by_value_table(found).to_string(index=False)}"
    return f"{findings}\n\n{tables}\n\nWritten to {out}"


def write_report(progress: Progress, study: str | None, out: str, **options: Any) -> str:
    _draw_off_screen()
    loaded = _load(study, options, part(progress, 0, 0.1))
    pages = replay.report(loaded, out, progress=part(progress, 0.1, 1), **options)
    return f"{counted(pages, 'page')} written to {out}"


def plan(progress: Progress, out: str = "", **options: Any) -> str:
    found = replay.plan(progress=progress, **options)
    if out:
        _draw_off_screen()
        replay.save_plan(found, out)
    formats = {"stops": "{:,.0f}".format, "se": "{:.3g}".format, "power": "{:.1%}".format}
    table = found.milestones.to_string(index=False, formatters=formats)
    return _lines(found.summary, found.assumptions, table, out and f"Written to {out}")


def simulate(progress: Progress, out: str, **options: Any) -> str:
    study = replay.simulate(out, progress=progress, **options)
    return f"{len(study.fixations):,} fixations of simulated readers written to {out}"


def make_space(
    progress: Progress, language: str, out: str, texts: str = "", study: str = ""
) -> str:
    keep = [*goal_texts.token_counts(goal_texts.given(texts or {}))]
    keep += replay.load(study).tables.token_counts if study else ()
    return _saved(replay.make_space(language, out, keep=keep, progress=progress), out)


def train(progress: Progress, corpus: str, out: str, **options: Any) -> str:
    return _saved(replay.train_space(corpus, out, progress=progress, **options), out)


def calibrate(progress: Progress, vectors: str, out: str, study: str = "", **options: Any) -> str:
    keep = replay.load(study).tables.token_counts if study else ()
    space = replay.calibrate_space(vectors, out, keep=keep, progress=progress, **options)
    return _saved(space, out)


def design(progress: Progress, texts: str, out: str = "", **settings: Any) -> str:
    if out and Path(texts).resolve() == Path(out, "paragraphs.csv").resolve():
        raise InputError(f"{texts}: the results would replace this file. Choose another folder.")
    found = replay.design_stimuli(texts, **settings)
    if out:
        replay.save_design(found, out)
    return str(found.paragraphs.to_string(index=False, max_colwidth=40, float_format=number))


def _load(study: str | None, options: dict[str, Any], progress: Progress) -> Study:
    for_loading = ("encoding", "exclude_participants", "exclude_screens")
    return replay.load(
        study, progress=progress, **{n: options[n] for n in for_loading if n in options}
    )


def _draw_off_screen() -> None:
    """A command opens no window, so it need not wait on a display."""
    from replay.plotting.canvas import fonts

    fonts.start()


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _basis(result: Analysis) -> list[str]:
    """What the results rest on."""
    study = result.study
    space = results.provenance(result)["space"]
    message = f"Space: {space['name']}, which knows {space['coverage']:.1%} of the words."
    return [message if result.space.index else "", *study.notes, _excluded(result), study.notice]


def _excluded(result: Analysis) -> str:
    if not len(result.excluded):
        return ""
    names = quoted(result.quality.query("excluded == 1")["participant"], 20)
    return _lines(names and f"Excluded: participants {names}.", methods.exclusions(result.excluded))


def _saved(space: Space, out: str) -> str:
    return f"{len(space.index):,} words in {space.table.shape[1]} dimensions written to {out}"


BY_NAME: dict[str, Callable[..., str]] = {
    "analyze": analyze,
    "check": check,
    "figure": figure,
    "video": video,
    "share": share,
    "import": import_files,
    "fit": fit,
    "report": write_report,
    "kantor": kantor_command.run,
    "simulate": simulate,
    "plan": plan,
    "experiment": experiment_command.run,
    "space make": make_space,
    "space train": train,
    "space calibrate": calibrate,
    "space design": design,
}
