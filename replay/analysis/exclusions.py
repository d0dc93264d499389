"""Which screens are left out of the results, and why."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from replay.analysis.quality import Quality
from replay.arrays import Bools, Ints
from replay.reading.trace import Trace
from replay.study.exclusion_rules import ExclusionRule
from replay.study.settings import Settings

PARTICIPANTS, SCREENS, FIXATIONS = "participants", "screens", "fixations"
ROWS = "rows"  # that the import left out, or that the sessions hold but are not read as fixations
_BY_HAND = "by hand"


@dataclass(frozen=True)
class Reason:
    of: str  # PARTICIPANTS or SCREENS
    text: str


@dataclass(frozen=True, eq=False)
class Exclusions:
    """A screen with several reasons counts under the first, so that the counts add up."""

    quality: Quality
    reasons: list[Reason]
    reason: Ints  # (presentations,) into `reasons`, or -1

    @staticmethod
    def of(quality: Quality, settings: Settings) -> "Exclusions":
        """The rules are those of `settings`, which need not be the study's yet."""
        reasons: dict[Reason, int] = {}
        first = np.full(len(quality.presentations), -1)
        for reason, screens in _candidates(quality, settings):
            number = reasons.setdefault(reason, len(reasons))
            first[screens] = np.where(first[screens] < 0, number, first[screens])
        return Exclusions(quality, list(reasons), first)

    @property
    def left_out(self) -> Bools:
        return self.reason >= 0

    def reason_of(self, presentation: int) -> str:
        return self.reasons[self.reason[presentation]].text if self.left_out[presentation] else ""

    def texts(self, of: str = "") -> "pd.Series[str]":
        """(presentations,) each one's reason, if it is of this kind."""
        texts = [reason.text if of in ("", reason.of) else None for reason in self.reasons]
        return pd.Series(pd.array([*texts, None], dtype="str").take(self.reason))

    def counts(self, among: Bools) -> pd.DataFrame:
        """One row for each reason: what it took out of these presentations.

        `percent` is of the participants, screens or fixations, whichever `excluded` names. Where
        the import or the reading of the sessions left rows out, a column `rows` counts them.
        """
        trace, presentations = self.quality.trace, self.quality.presentations
        sizes, participant = np.diff(presentations.offsets), self.quality.participant
        rows = []
        for number, reason in enumerate(self.reasons):
            screens = among & (self.reason == number)
            people = len(np.unique(participant[screens])) if reason.of == PARTICIPANTS else 0
            rows.append((reason.of, reason.text, people, screens.sum(), sizes[screens].sum()))
        kept = (among & ~self.left_out)[presentations.of_fixation]
        for text, dropped in _single_fixations(trace):
            rows.append((FIXATIONS, text, 0, 0, np.count_nonzero(kept & dropped)))
        table = pd.DataFrame(rows, columns=["excluded", "reason", PARTICIPANTS, SCREENS, FIXATIONS])
        whole = {
            PARTICIPANTS: len(np.unique(participant[among])),
            SCREENS: among.sum(),
            FIXATIONS: sizes[among].sum(),
        }
        shares = [row[row["excluded"]] / whole[row["excluded"]] for row in table.to_dict("records")]
        table = table.assign(percent=np.round(100 * np.array(shares, float), 2))
        if not (unread := self._unread_rows(among)):
            return table
        listed = whole[FIXATIONS] + unread.total()
        first = [(ROWS, why, 0, 0, 0, round(100 * n / listed, 2), n) for why, n in unread.items()]
        later = table.assign(**{ROWS: 0})
        return pd.DataFrame([*first, *later.to_numpy().tolist()], columns=later.columns)

    def _unread_rows(self, among: Bools) -> Counter[str]:
        """Count by reason the rows that were left out of these presentations' trials.

        Rows of a trial of which nothing was kept count if all of their participant's trials do.
        """
        tables, counts = self.quality.trace.study.tables, Counter[str]()
        if tables.left_out:
            keys = tables.presentations.keys
            trials = {key[:2] for key in compress(keys, among)}
            whole = {key[0] for key in keys} - {key[0] for key in compress(keys, ~among)}
            for one in tables.left_out:
                if among.all() or one.participant in whole or one[:2] in trials:
                    counts[one.reason] += one.rows
        return counts


def _candidates(quality: Quality, settings: Settings) -> Iterator[tuple[Reason, Ints]]:
    """Each reason with its presentations: whole participants first, and hands before rules."""
    study = quality.trace.study
    corrections = study.corrections
    for name in corrections.excluded_in(study.tables):
        screens = np.flatnonzero(quality.participant == quality.participants.get_loc(name))
        yield Reason(PARTICIPANTS, corrections.reason_for(name) or _BY_HAND), screens
    # A few of a participant's trials do not say whether the whole meets a rule.
    if settings.exclude_participants and not study.excerpt:
        table = quality.by_participant()
        for rule in map(ExclusionRule.of, settings.exclude_participants):
            screens = np.flatnonzero(_breaking(rule, table)[quality.participant])
            yield Reason(PARTICIPANTS, rule.reason), screens
    for presentation, edit in corrections.applying(study.tables).items():
        if edit.excluded:
            yield Reason(SCREENS, edit.reason or _BY_HAND), np.array([presentation])
    if settings.exclude_screens:
        table = quality.by_screen()
        for rule in map(ExclusionRule.of, settings.exclude_screens):
            yield Reason(SCREENS, rule.reason), np.flatnonzero(_breaking(rule, table))


def _single_fixations(trace: Trace) -> Iterator[tuple[str, Bools]]:
    """The excluded fixations, (fixations,), under each reason that is in force."""
    settings, duration = trace.study.settings, trace.gaze.duration
    rest = trace.gaze.excluded
    if settings.short_fixations != "keep":
        short = rest & (duration < settings.shortest)
        fate = "merged or dropped as " if settings.short_fixations == "merge" else ""
        yield f"{fate}shorter than {settings.shortest:g} ms", short
        rest = rest & ~short
    if settings.long_fixations == "drop":
        long = rest & (duration > settings.longest)
        yield f"longer than {settings.longest:g} ms", long
        rest = rest & ~long
    if rest.any():
        yield _BY_HAND, rest


def _breaking(rule: ExclusionRule, table: pd.DataFrame) -> Bools:
    """A value that was not recorded breaks no rule."""
    values = table[rule.measure].to_numpy(float)
    return values > rule.limit if rule.above else values < rule.limit
