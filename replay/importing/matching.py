"""Finding each record's words among the files."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from replay.formats import limits
from replay.formats.tables.table import Table
from replay.importing.import_options import ImportOptions
from replay.importing.records import Areas, ImportLog, Record
from replay.importing.sources import Sources
from replay.importing.stimuli import interest_areas
from replay.importing.stimuli.paragraphs import with_paragraphs
from replay.importing.stimuli.pictures import from_picture
from replay.importing.stimuli.typesetting import Text, from_font
from replay.phrases import counted, quoted
from replay.semantics import tokens
from replay.study.tables import BOX, SCREEN_KEY

ScreenId = tuple[str, str, str]  # participant, trial and screen; empty where the file has none
_SUFFIX = re.compile(r"(?i)\.(png|jpe?g|bmp|gif|tiff?|txt|ias)$")


class Stimuli:
    def __init__(self, sources: Sources, options: ImportOptions, log: ImportLog) -> None:
        self.options, self.log, self.sources = options, log, sources
        self.areas: dict[ScreenId, Areas] = {}
        self.texts: dict[str, list[Text]] = defaultdict(list)
        self.pictures = {_stem(path.name): path for path in sources.pictures}
        self.area_files = {_stem(path.name): path for path in sources.area_files}
        self.used: set[ScreenId] = set()
        self._finished: dict[object, Areas] = {}
        for path, text in sources.texts.items():
            self.texts[_stem(path.name)] = Text.split(path, text)

    def add_areas(self, table: Table, theirs: dict[str, str]) -> None:
        box = np.column_stack([table.measured(theirs[name]) for name in BOX])
        unplaced = np.asarray(np.isnan(box).any(axis=1))
        self.log.leave_out(table.path, "no box", table.lines[unplaced])
        table, box = table.where(~unplaced), box[~unplaced]

        def column(name: str) -> list[str]:
            if name not in theirs:
                return [""] * len(table)
            read = (
                table.names if name in SCREEN_KEY else partial(table.text, optional=name == "goal")
            )
            return read(theirs[name]).fillna("").tolist()

        rows = defaultdict(list)
        for n, (who, trial, screen) in enumerate(zip(*map(column, SCREEN_KEY), strict=True)):
            rows[who, trial, _stem(screen)].append(n)
        named = column("paragraph") if "paragraph" in theirs else None
        every = Areas(
            column("word"), box, named, column("relevance") if "relevance" in theirs else None
        )
        goals = column("goal")
        for key, some_rows in rows.items():
            areas = replace(every.take(np.array(some_rows)), goal=max(goals[n] for n in some_rows))
            if self.areas.setdefault(key, areas).content != areas.content:
                raise table.error(
                    some_rows[0],
                    theirs["word"],
                    "another file gives this trial other words. Import them apart.",
                )

    def add_texts(self, table: Table, theirs: dict[str, str]) -> None:
        columns = [table.filled(theirs["screen"]), table.filled(theirs["text"])]
        for name in ("goal", "paragraph"):
            columns.append(
                table.text(theirs[name]).fillna("") if name in theirs else columns[0].str[:0]
            )
        places = [
            table.measured(theirs[n]) if n in theirs else np.full(len(table), np.nan)
            for n in BOX[:2]
        ]
        for screen, text, *rest in zip(*columns, *places, strict=True):
            self.texts[_stem(screen)].append(Text(table.path, text.replace("\\n", "\n"), *rest))

    def words_of(self, record: Record) -> Areas | None:
        areas = record.areas or self._listed(record)
        if areas is None:
            return None
        areas = replace(
            areas, goal=record.goal or areas.goal, picture=areas.picture or self._picture(record)
        )
        key = areas.content, areas.picture
        if key not in self._finished:
            limits.check_count(
                record.path, len(areas.labels), 10 * limits.WORDS_ON_A_SCREEN, "boxes on a screen"
            )
            words = interest_areas.as_words(areas)
            self._finished[key] = with_paragraphs(record.path, words, self.options, self.log)
        return self._finished[key]

    def _names(self, record: Record) -> list[str]:
        """What a picture or a text for this record might be called."""
        values = (v for v in record.variables.values() if isinstance(v, str) and _SUFFIX.search(v))
        return [_stem(name) for name in (record.screen, *values, record.label) if name]

    def _picture(self, record: Record) -> Path | None:
        return next(
            (self.pictures[name] for name in self._names(record) if name in self.pictures), None
        )

    def _listed(self, record: Record) -> Areas | None:
        """The boxes whose key says most of this record; or else those of a file with its name."""
        screen = _stem(record.screen)
        places = (record.label, screen), ("", screen), (record.label, ""), ("", "")
        keys = ((who, *place) for who in (record.participant, "") for place in places)
        by_name = (("", "", name) for name in self._names(record) if self._has_boxes(name))
        if key := next(filter(self.areas.__contains__, chain(keys, by_name)), None):
            self.used.add(key)
            return self.areas[key]
        return None

    def _has_boxes(self, name: str) -> bool:
        """They are read or placed when first asked for."""
        if (key := ("", "", name)) in self.areas:
            return True
        if name in self.area_files:
            self.areas[key] = Areas.of(interest_areas.read(self.area_files[name], self.log))
        elif texts := self.texts.get(name):
            if picture := self.pictures.get(name):
                placed = from_picture(picture, texts, self.options)
            else:
                placed = from_font(texts, self.options)
            self.areas[key] = replace(placed, goal=max(text.goal for text in texts))
        return key in self.areas

    def report_unused(self, records: list[Record]) -> None:
        unused = [" / ".join(filter(None, key)) for key in self.areas if key not in self.used]
        unused += [name for name in self.texts if ("", "", name) not in self.areas]
        if unused:
            self.log.note(
                f"Left out {counted(len(unused), 'screen')} with words but no fixations: "
                f"{quoted(unused)}."
            )
        bare = (r.areas.picture for r in records if r.areas and not r.areas.labels)
        if unread := dict.fromkeys(path.name for path in bare if path):
            self.log.note(
                f"The pictures {quoted(unread)} have no text, so there is no Gap. Add each one's "
                "words: a .txt file of the same name, or a table with the columns screen and text."
            )
        shown = {self._picture(record) for record in records}
        if spare := [path.name for path in self.sources.pictures if path not in shown]:
            self.log.note(f"No screen has the name of the pictures {quoted(spare)}.")

    def bare(self, record: Record) -> Areas:
        return Areas([], np.zeros((0, 4)), goal=record.goal, picture=self._picture(record))


def _stem(name: str) -> str:
    return tokens.fold(_SUFFIX.sub("", name))
