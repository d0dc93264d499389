"""What each command does: one call of the API, and a line to say so."""

import math
from pathlib import Path
from typing import Any

import replay
from replay import api
from replay.errors import InputError
from replay.formats import study_file
from replay.models import calibration, checks, kantor
from replay.models.analysis import Analysis
from replay.phrases import counted
from replay.progress import Progress, part
from replay.views.options import FigureOptions


def analyze(progress: Progress, study: str | None, out: str, **settings: Any) -> str:
    loaded = api.load(study, progress=part(progress, 0, 0.35))
    result = api.analyze(loaded, progress=part(progress, 0.35, 0.6), **settings)
    api.save_tables(result, out, progress=part(progress, 0.6, 1))
    visits = counted(len(result.counted_visits), "visit")
    return _lines(
        f"{counted(len(loaded.fixations), 'fixation')} and {visits} written to {out}",
        *_basis(result),
    )


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _basis(result: Analysis) -> tuple[str, str]:
    space = api.provenance(result)["space"]
    told = f"Space: {space['name']}, which knows {space['coverage']:.1%} of the words."
    return told if result.space.index else "", result.study.notice


def check(progress: Progress, study: str | None, **settings: Any) -> str:
    result = api.analyze(
        api.load(study, progress=part(progress, 0, 0.5)),
        progress=part(progress, 0.5, 1),
        **settings,
    )
    found, count = (
        calibration.fitness(result.space, result.study.tables),
        len(checks.problems(result)),
    )
    told = list(_basis(result))
    if not math.isnan(found.unrelated):
        told.append(f"Unrelated text scores {found.unrelated:z.2f}.")
    if found.needs_calibration:
        told.append("The paper's constants presume about 0: see `replay space calibrate`.")
    return _lines(*told, f"{counted(count, 'problem')} found.")


def figure(
    progress: Progress, study: str | None, out: str, all: bool = False, **options: Any
) -> str:
    loaded = api.load(study, progress=part(progress, 0, 0.1))
    if all:
        count = len(replay.figures(loaded, out, progress=part(progress, 0.1, 1), **options))
        return f"{counted(count, 'file')} written to {out}"
    if "format" in options:
        raise InputError(
            "--format goes with --all. One figure takes its format from the name given to --out."
        )
    replay.figure(loaded, out, progress=part(progress, 0.1, 1), **options)
    return f"Figure written to {out}"


def video(progress: Progress, study: str | None, out: str, **options: Any) -> str:
    loaded = api.load(study, progress=part(progress, 0, 0.05))
    frames = replay.video(loaded, out, progress=part(progress, 0.05, 1), **options)
    return f"{counted(frames, 'frame')} written to {out}"


def import_(progress: Progress, files: list[str], out: str, **options: Any) -> str:
    imported = api.import_files(files, out, progress=part(progress, 0, 0.7), **options)
    # Analysing warns of whatever would spoil the results.
    study = api.load(out, progress=part(progress, 0.7, 0.9))
    result = api.analyze(study, lines="nearest", progress=part(progress, 0.9, 1))
    return _lines(
        f"Imported to {out}: {imported.summary}", *imported.account.lines(), *_basis(result)
    )


def fit(progress: Progress, study: str | None, out: str, **options: Any) -> str:
    from replay.models.fitting import report

    loaded = api.load(study, progress=part(progress, 0, 0.1))
    found = api.fit(loaded, progress=part(progress, 0.1, 0.7), **options)
    replay.save_fit(found, out, progress=part(progress, 0.7, 1))
    table = report.table(found.models).to_string(index=False)
    return _lines(table, report.findings(found), f"Written to {out}")


def simulate(progress: Progress, out: str, **options: Any) -> str:
    study = api.simulate(out, progress=progress, **options)
    return f"{len(study.fixations):,} fixations of simulated readers written to {out}"


def kantor_(progress: Progress, json: bool = False, **options: Any) -> str:
    if "log" in options:
        from replay.formats import search_log
        from replay.models.fitting import logs, report

        searches = search_log.read(Path(options["log"]))
        found = logs.fit_log(searches, options.get("censored_at", search_log.cut_off(searches)))
        text = f"{report.table(found['models']).to_string(index=False)}\n{found['verdict']}"
    else:
        searcher, events, density = (
            _searcher(options),
            options.get("events", ""),
            options.get("density"),
        )
        found = kantor.report(searcher, events, density)
        text = "\n".join(f"{name:<22} {_plain(name, value)}" for name, value in found.items())
        if "figure" in options:
            from replay.views import lab_figure

            lab_figure.save(
                searcher,
                events,
                density,
                Path(options["figure"]),
                FigureOptions.taken_from(options),
            )
    return study_file.to_json(found).decode().strip() if json else text


def _plain(name: str, value: object) -> str:
    if value is None:
        return "infinite" if name == "expected_length" else "none"
    return f"{value:.6g}" if isinstance(value, float) else str(value).lower()


def _searcher(options: dict[str, Any]) -> kantor.Searcher:
    given = {name: options[name] for name in ("a", "b", "pi") if name in options}
    if "mean" in options or "sd" in options:
        if {"a", "b"} & set(given) or not {"mean", "sd"} <= set(options):
            raise InputError("Give the prior either as --a and --b, or as --mean and --sd.")
        given["a"], given["b"] = kantor.prior_from_moments(options["mean"], options["sd"])
    if "utilities" in options:
        if "pi" in given:
            raise InputError("Give either --pi or --utilities.")
        given["pi"] = kantor.pi_from_utilities(*options["utilities"])
    return kantor.Searcher.of(**given)


def space(progress: Progress, action: str, out: str | None = None, **options: Any) -> str:
    if action == "design":
        found = replay.design_stimuli(**options)
        if out:
            replay.save_design(found, out)
        return str(
            found.paragraphs.to_string(index=False, max_colwidth=40, float_format="{:.2f}".format)
        )
    if study := options.pop("study", None):
        options["keep"] = api.load(study).tables.token_counts
    made = (replay.train_space if action == "train" else replay.calibrate_space)(
        out=out, progress=progress, **options
    )
    return f"{len(made.index):,} words in {made.table.shape[1]} dimensions written to {out}"
