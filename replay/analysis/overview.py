"""One row for each screen shown, and the filters and orders that find screens in it."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal, get_args

import numpy as np
import pandas as pd

from replay import ragged
from replay.analysis import line_queue
from replay.analysis.analysis import Analysis
from replay.analysis.moment import left_early, main_visits
from replay.arrays import Bools, Floats, Ints
from replay.errors import InputError
from replay.options import about
from replay.phrases import quoted
from replay.reading.drift import DOUBTFUL
from replay.stopping import gap
from replay.stopping.registry import STOPS
from replay.study.study import Study
from replay.study.tables import MODEL_WRITTEN, SIMULATED
from replay.study.variables import Where, free_name

Mark = Literal["starred", "corrected", "excluded", "doubtful", "line-off", "queue", "checked"]
Only = Literal[
    "all", "strong", "between", "weak", "none", "left-early", "finished", "disagree", Mark
]
# The list's columns that are counted in ranks.
RANK_COLUMNS = ("stop", *STOPS, "disagreement", "error")
_SEARCHED = ("participant", "trial", "screen", "goal", "note", "paragraphs")
_ORDERS = (*_SEARCHED[:4], "place", "paragraphs", "fixations", "condition", *RANK_COLUMNS)
DISAGREEING = 5  # ranks between two rules' stops


class Listing(Where, frozen=True):
    """Which screens the window's list of trials shows, and in what order."""

    find: Annotated[
        str,
        about(
            "Find",
            "words that the participant, trial, screen, goal, note, a paragraph's name or a "
            "variable must hold",
        ),
    ] = ""
    only: Annotated[
        Only,
        about("Only", "screens of one condition, with one mark, or where the rules disagree"),
    ] = "all"
    sort: Annotated[
        str,
        about(
            "Sort by",
            "the order of the screens: participant, trial, screen, goal, place, paragraphs, "
            "fixations, condition, stop, gap_stop, kantor_stop, disagreement, error or a variable",
        ),
    ] = "none"
    descending: Annotated[bool, about("Descending", "reverse the order")] = False
    group: Annotated[
        str, about("Group by", "keep together the screens that share this; as for sorting")
    ] = ""

    @property
    def by_visit(self) -> bool:
        """Whether the filter, order or grouping depends on each screen's main visit."""
        marks = "all", *get_args(Mark)
        of_visit = {"condition", *RANK_COLUMNS}
        return bool(of_visit & {self.sort, self.group}) or self.only not in marks


@dataclass(frozen=True)
class Overview:
    """A table of all the screens shown in a study, from which the list of trials is made."""

    study: Study
    analysis: Analysis | None
    table: pd.DataFrame  # one row for each presentation; the user's variables are text
    variable_columns: dict[str, str]  # each variable's name, by its column of the table

    def why_excluded(self, presentation: int) -> str:
        return self.analysis.exclusions.reason_of(presentation) if self.analysis else ""


def overview(study: Study, analysis: Analysis | None) -> Overview:
    """Tabulate a study's presentations, with their stops, marks and variables.

    Without an analysis, the models' columns are empty and the variables are left out.
    """
    table = _own_columns(study, analysis)
    columns: dict[str, str] = {}
    for name in study.variables.own if analysis else ():
        if name not in (SIMULATED, MODEL_WRITTEN):  # Replay's own marks, not the user's
            columns[free_name(name, [*table.columns, *columns, "none"])] = name
    texts = pd.DataFrame(
        {column: study.variables.as_text(name) for column, name in columns.items()}
    )
    return Overview(study, analysis, table.join(texts), columns)


def _own_columns(study: Study, analysis: Analysis | None) -> pd.DataFrame:
    presentations, notes = study.tables.presentations, study.corrections.notes
    table, everyone = presentations.table, np.arange(len(presentations))
    noted = pd.MultiIndex.from_arrays([[n.participant for n in notes], [n.trial for n in notes]])
    note = noted.get_indexer(pd.MultiIndex.from_frame(table[["participant", "trial"]]))
    edits = study.corrections.applying(study.tables)
    table = table.assign(
        goal=table["goal"].fillna(""),
        place=everyone - presentations.trial_offsets[presentations.trial] + 1,
        fixations=np.diff(presentations.offsets),
        note=pd.array([*(n.note for n in notes), ""], dtype="str").take(note),
        starred=np.array([*(n.starred for n in notes), False])[note],
        corrected=np.isin(everyone, [n for n, edit in edits.items() if not edit.only_checked]),
    )
    if not analysis:
        marks = dict.fromkeys(
            ("excluded", "doubtful", "line-off", "flat", "queue", "checked"), False
        )
        marks |= dict.fromkeys(("left-early", "finished", "disagree"), False)
        ranks = dict.fromkeys(RANK_COLUMNS, np.nan)
        return table.assign(paragraphs="", condition="", **ranks, **marks)
    decisions, gaze = analysis.decisions, analysis.trace.gaze
    visit = main_visits(analysis, len(presentations))
    condition = np.where(np.isnan(decisions.prior_sim), -1, decisions.condition)
    names = pd.array([*gap.CONDITIONS, ""], dtype="str")
    return table.assign(
        paragraphs=_paragraph_names(analysis).take(presentations.screen),
        condition=names.take(ragged.take_or(condition, visit, -1)),
        **_stop_columns(analysis, visit),
        excluded=analysis.left_out,
        doubtful=line_queue.with_doubts(analysis),
        queue=line_queue.in_queue(analysis),
        checked=gaze.checked,
        flat=gaze.expectation.flat if gaze.expectation else False,
        **{"line-off": gaze.screen_confidence < DOUBTFUL},
    )


def _stop_columns(analysis: Analysis, visit: Ints) -> dict[str, Floats | Bools]:
    """The stops of each presentation's main `visit`, which is -1 where it has none.

    Rules are compared only as far as the reader read: one that goes on counts as stopping just
    after the reader. A reader who finished or only glanced did not stop, so there is no error.
    """
    decisions, finished, early = analysis.decisions, analysis.finished, left_early(analysis)
    rules = {name: decisions.stops[name] for name in STOPS}
    seen = np.fmin(list(rules.values()), decisions.stop + 1)
    apart = np.where(np.isnan(decisions.prior_sim), np.nan, np.ptp(seen, axis=0))
    error = np.where(early, decisions.stops["gap_stop"] - decisions.stop, np.nan)
    ranks = {"stop": decisions.stop, **rules, "disagreement": apart, "error": error}
    marks = {"left-early": early, "finished": finished, "disagree": apart >= DISAGREEING}
    return {
        **{name: ragged.take_or_nan(values, visit) for name, values in ranks.items()},
        **{name: ragged.take_or(values, visit, False) for name, values in marks.items()},
    }


def _paragraph_names(analysis: Analysis) -> "pd.api.extensions.ExtensionArray":
    """(screens,) the names of each screen's paragraphs, joined by commas."""
    layout = analysis.trace.layout
    names, offsets = list(layout.blocks.name), layout.screen_blocks.tolist()
    return pd.array([", ".join(names[start:end]) for start, end in pairwise(offsets)], dtype="str")


def listed(found: Overview, listing: Listing) -> Ints:
    """The presentations that pass the filters, in order."""
    table, variables = found.table, found.study.variables
    if listing.where:
        table = table[variables.matching(listing.where)]
    if listing.only in gap.CONDITIONS:
        table = table[table["condition"] == listing.only]
    elif listing.only != "all":
        table = table[table[listing.only]]
    # Not numbers, as nearly every screen would have one with the digits typed.
    worded = [
        c for c, name in found.variable_columns.items() if variables.column(name).dtype == "str"
    ]
    for word in listing.find.split():
        holds = (
            table[name].str.contains(word, case=False, regex=False)
            for name in (*_SEARCHED, *worded)
        )
        table = table[np.any(list(holds), axis=0)]
    rows = table.index.to_numpy()
    if listing.only == "queue" and found.analysis:
        rows = line_queue.worst_first(found.analysis, rows)
    if listing.sort == "none":
        rows = rows[:: -1 if listing.descending else 1]
    else:
        rows = _sorted(found, rows, listing.sort, listing.descending)
    if listing.group:
        rows = _sorted(
            found, rows, listing.group, listing.descending and listing.sort == listing.group
        )
    return rows


def _sorted(found: Overview, rows: Ints, column: str, descending: bool) -> Ints:
    """The rows sorted by a column. Ties keep their order, and rows without a value come last."""
    if column in found.variable_columns:
        values = found.study.variables.column(found.variable_columns[column]).take(rows)
    elif column in _ORDERS:
        values = found.table[column].take(rows)
        if column == "stop":  # those who finished come after all who stopped
            values += found.table["finished"].take(rows) * found.table["stop"].max()
    else:
        choices = quoted([*_ORDERS, *found.variable_columns], 40)
        raise InputError(f"The screens cannot be ordered by “{column}”. Choose from: {choices}.")
    if values.dtype == "str":  # p2 comes before p10, and P2 is apart from p2
        padded = values.str.lower().str.replace(r"(\d+)", r"00000000\1", regex=True)
        values = (padded.str.replace(r"0*(\d{8})", r"\1", regex=True) + " " + values).where(
            values != ""
        )
    return values.sort_values(ascending=not descending, kind="stable").index.to_numpy()
