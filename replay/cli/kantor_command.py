"""`replay kantor`: the searcher alone, or fitted to a log."""

from pathlib import Path
from typing import Any

from replay.errors import InputError
from replay.fitting import report, search_fit, verdict
from replay.fitting.comparison import Comparison
from replay.fitting.paper_score import PaperScore
from replay.formats import search_log
from replay.formats.studies import study_file
from replay.options import refuse_unused
from replay.plotting.figure_options import LOOK, FigureOptions
from replay.progress import Progress
from replay.stopping.searcher import (
    Searcher,
    pi_from_utilities,
    prior_from_moments,
    searcher_summary,
)
from replay.study.settings import Settings

Report = tuple[dict[str, Any], str]  # for --json, and for reading


def run(progress: Progress, json: bool = False, **options: Any) -> str:
    if "log" in options:
        refuse_unused(
            options,
            [
                name
                for name in options
                if name not in ("log", "censored_at", "a", "b", "mean", "sd")
            ],
            "with --log",
        )
    else:
        refuse_unused(options, ["censored_at"], "without --log")
        refuse_unused(options, () if "figure" in options else LOOK, "without --figure")
    found, text = _fitted(options, progress) if "log" in options else _alone(options)
    return study_file.to_json(found).decode().strip() if json else text


def _fitted(options: dict[str, Any], progress: Progress) -> Report:

    searches = search_log.read(Path(options["log"]))
    prior = _searcher(options)
    censored_at = options.get("censored_at", search_log.cut_off(searches))
    found = search_fit.fit_log(searches, censored_at, Settings(a=prior.a, b=prior.b), progress)
    return found.as_json(), f"{found.verdict}\n\n{tables(found.comparison, found.paper)}"


def tables(compared: Comparison, paper: PaperScore) -> str:
    """The effects, and then the paper's score under its warning."""
    effects = [verdict.effects_table(compared).to_string(index=False)] if compared.tests else []
    scores = report.score_table(paper.scores).to_string(index=False)
    return "\n\n".join([*effects, f"{report.PAPER_SCORE}\n{scores}"])


def _alone(options: dict[str, Any]) -> Report:
    given = _searcher(options), options.get("events", ""), options.get("density")
    found = searcher_summary(*given)
    if "figure" in options:
        from replay.plotting.export import lab_figure

        lab_figure.save(*given, Path(options["figure"]), FigureOptions.taken_from(options))
    return found, "\n".join(f"{name:<22} {_plain(name, value)}" for name, value in found.items())


def _searcher(options: dict[str, Any]) -> Searcher:
    given = {name: options[name] for name in ("a", "b", "pi") if name in options}
    if "mean" in options or "sd" in options:
        if {"a", "b"} & set(given) or not {"mean", "sd"} <= set(options):
            raise InputError("Give the prior either as --a and --b, or as --mean and --sd.")
        given["a"], given["b"] = prior_from_moments(options["mean"], options["sd"])
    if "utilities" in options:
        if "pi" in given:
            raise InputError("Give either --pi or --utilities.")
        given["pi"] = pi_from_utilities(*options["utilities"])
    return Searcher.of(**given)


def _plain(name: str, value: object) -> str:
    if value is None:
        return "infinite" if name == "expected_length" else "none"
    return f"{value:.6g}" if isinstance(value, float) else str(value).lower()
