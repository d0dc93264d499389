"""Word reading measures, as Data Viewer defines them."""

import numpy as np

from replay.models.layout import Layout
from replay.models.lines import ANY_REACH, nearest_block, nearest_line
from replay.models.trace import Trace
from replay.study import ragged
from replay.study.ragged import Floats, Ints

MEASURES = {
    "total_time": "Total time (ms)",
    "fixation_count": "Fixations",
    "first_fixation": "First fixation (ms)",
    "first_run": "First run (ms)",
    "gaze_duration": "First-pass gaze duration (ms)",
    "go_past": "Go-past time (ms)",
    "skipped": "Skipped in first pass",
    "regressions_in": "Regressions in",
    "regressions_out": "Regressions out",
    "processed_rank": "Rank when processed",
}


def grown_boxes(layout: Layout) -> Floats:
    """Boxes that meet their neighbours halfway. Outer edges grow by the usual half gap."""
    words, lines = layout.words, layout.lines
    order = np.argsort(words.line + 1j * (words.box[0] + words.box[2]), kind="stable")
    box = np.empty_like(words.box)
    box[0, order], box[2, order] = _grow(
        words.box[0, order], words.box[2, order], words.line[order], words.block[order]
    )
    tops, bottoms = ragged.extents(words.box[1], words.box[3], words.line, len(lines.y))
    tops, bottoms = _grow(tops, bottoms, lines.block, lines.block)
    box[1], box[3] = tops[words.line], bottoms[words.line]
    return box


def _grow(low: Floats, high: Floats, run: Ints, block: Ints) -> tuple[Floats, Floats]:
    after = np.flatnonzero(~ragged.changes(run))
    half = np.maximum(low[after] - high[after - 1], 0) / 2
    usual = np.nan_to_num(ragged.medians(half, block[after], block.max(initial=0) + 1))[block]
    before, beyond = usual, usual.copy()
    before[after], beyond[after - 1] = half, half
    return low - before, high + beyond


def fixated_words(trace: Trace) -> Ints:
    """For each fixation, the word whose grown box holds it, or -1."""
    layout, gaze, study = trace.layout, trace.gaze, trace.study
    words, box = layout.words, grown_boxes(layout)
    screen = study.tables.showings.screen[study.tables.showings.of_fixation]
    # A box can stretch past the models' reach, and still holds what falls in it.
    line, lost = gaze.line.copy(), np.flatnonzero((gaze.line < 0) & ~gaze.excluded)
    block = nearest_block(layout, screen[lost], gaze.x[lost], gaze.y[lost], ANY_REACH)
    line[lost] = nearest_line(layout, block, gaze.y[lost])

    rows = np.flatnonzero(line >= 0)
    x, y, line = gaze.x[rows], gaze.y[rows], line[rows]
    as_recorded = np.isnan(gaze.confidence[rows])
    block = layout.lines.block[line]
    tops = ragged.extents(box[1], box[3], words.line, len(layout.lines.y))[0]
    holding = ragged.search(layout.lines.block, tops, block, y, "right") - 1
    line = np.where(as_recorded, np.maximum(holding, layout.blocks.lines[block]), line)

    order = np.argsort(words.line + 1j * box[0], kind="stable")
    word = order[ragged.search(words.line[order], box[0, order], line, x, "right") - 1]
    inside = (words.line[word] == line) & (box[0, word] <= x) & (x < box[2, word])
    inside &= ~as_recorded | ((box[1, word] <= y) & (y < box[3, word]))
    return ragged.scatter(word[inside], rows[inside], len(gaze.x), -1)


def measure(trace: Trace, word: Ints, base: Ints, size: int) -> dict[str, Floats]:
    """The measures of `size` rows, where word w of showing s has row `base[s] + w`.

    Passes and regressions are judged within a paragraph, so that reading the second of two
    paragraphs first skips nothing in the other.
    """
    layout, gaze = trace.layout, trace.gaze
    kept = np.flatnonzero(~gaze.excluded)
    showing, word = trace.study.tables.showings.of_fixation[kept], word[kept]
    run = np.cumsum(ragged.changes(showing, word))  # a fixation off the words ends a run
    paragraph = ragged.codes(showing, ragged.pick(layout.words.block, word, -1))
    order = np.flatnonzero(word >= 0)
    order = order[np.argsort(paragraph[order], kind="stable")]
    row, run, paragraph = (base[showing] + word)[order], run[order], paragraph[order]
    duration = gaze.duration[kept[order]]

    def at_first(values: Floats) -> Floats:
        return ragged.scatter(values, row[first], size)

    first = ragged.firsts(ragged.codes(row))
    start = ragged.changes(paragraph)
    step = paragraph * size + row  # rises from one paragraph to the next, so maxima start afresh
    furthest = np.maximum.accumulate(step)
    first_pass = start | (step > np.roll(furthest, 1))
    first_run = np.bincount(run, duration)[run[first]]
    passed = np.searchsorted(furthest, step[first], "right")
    back = ~start & (row < np.roll(row, 1))
    left_in_first_pass = np.roll(step == furthest, 1)
    skipped = ragged.scatter(~first_pass[first], row[first], size, True)
    return {
        "fixation_count": np.bincount(row, minlength=size),
        "first_fixation": at_first(duration[first]),
        "first_run": at_first(first_run),
        "go_past": at_first(_go_past(duration, step, first, passed, first_pass)),
        "total_time": np.bincount(row, duration, size).astype(float),
        "skipped": skipped.astype(int),
        "gaze_duration": at_first(np.where(first_pass[first], first_run, np.nan)),
        "regressions_in": np.bincount(row[back], minlength=size),
        "regressions_out": np.bincount(np.roll(row, 1)[back & left_in_first_pass], minlength=size),
    }


def _go_past(duration: Floats, step: Ints, first: Ints, passed: Ints, first_pass: Ints) -> Floats:
    """The time from a word's first fixation up to the first one on a later word."""
    end, late = passed.copy(), np.flatnonzero(~first_pass[first])
    end[late] = first[late] + 1
    while len(late := late[end[late] < len(step)]):
        late = late[step[end[late]] <= step[first[late]]]
        end[late] += 1
    elapsed = np.append(0, np.cumsum(np.nan_to_num(duration)))
    missing = np.append(0, np.cumsum(np.isnan(duration)))
    return np.where(
        missing[end] > missing[first], np.nan, np.round(elapsed[end] - elapsed[first], 4)
    )
