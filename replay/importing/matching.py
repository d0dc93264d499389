"""Finding each record's words among the files."""

import copy
import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from replay.errors import InputError
from replay.formats import limits
from replay.formats.tables.table import Table
from replay.importing.import_options import ImportOptions
from replay.importing.records import Areas, ImportLog, Record, name_of_file
from replay.importing.sources import Sources
from replay.importing.stimuli import interest_areas, word_boxes
from replay.importing.stimuli.paragraphs import with_paragraphs
from replay.importing.stimuli.pictures.placing import PicturePlacer
from replay.importing.stimuli.pictures.word_finding import from_picture
from replay.importing.stimuli.typesetting import Text, from_font
from replay.importing.trackers import area_tables
from replay.importing.trackers.area_tables import ScreenId
from replay.phrases import counted, quoted
from replay.semantics import tokens
from replay.study.tables import BOX

_SUFFIX = re.compile(r"(?i)\.(png|jpe?g|bmp|gif|tiff?|txt|rtf|ias)$")
# What corpora add to a screen's name to name the file of its areas: word_aoi_b0, text_4_aoi.
_KIND = "(?:words?|chars?|characters?|aois?|ias?|areas|boxes|regions?)"
_AFFIXES = re.compile(rf"^(?:{_KIND}[_ .-])+|(?:[_ .-]{_KIND})+$")
_ANY: ScreenId = ("", "", "")


class Stimuli:
    def __init__(self, sources: Sources, options: ImportOptions, log: ImportLog) -> None:
        self.options, self.log, self.sources = options, log, sources
        self.areas: dict[ScreenId, Areas] = {}
        self.texts: dict[str, list[Text]] = defaultdict(list)
        self.pictures, self.area_files = _ByName(sources.pictures), _ByName(sources.area_files)
        self.text_files = _ByName(list(sources.texts))
        self.placer = PicturePlacer(options, log)
        self.used: set[ScreenId] = set()
        self._unnamed: dict[Path, dict[ScreenId, Areas]] = {}  # tables that name no screen
        self._finished: dict[object, Areas] = {}
        self._placed: dict[str, Areas] = {}
        self._read_texts: set[str] = set()
        for path, text in sources.texts.items():
            self.texts[stem(path.name)] = Text.split(path, text)

    def add_areas(self, table: Table, theirs: dict[str, str]) -> None:
        found = area_tables.screens(table, theirs, self.log)
        if {"screen", "trial", "participant"}.isdisjoint(theirs):
            self._unnamed[table.path] = found
        else:
            self.add_screens(found)

    def add_screens(self, found: dict[ScreenId, Areas]) -> None:
        for (who, trial, screen), areas in found.items():
            known = self.areas.setdefault(key := (who, trial, stem(screen)), areas)
            if known.content == areas.content:
                continue
            # Corpora give both a file of characters and one of words.
            fewer, more = sorted((known, areas), key=lambda one: len(one.labels))
            if len(more.labels) < 2 * len(fewer.labels) or max(map(len, more.labels)) > 2:
                raise InputError(
                    f"{areas.source}: {known.source} gives “{' / '.join(filter(None, key))}” other "
                    "words. Import them apart."
                )
            self.areas[key] = fewer

    @cached_property
    def names(self) -> set[str]:
        """What the texts, pictures and boxes are called. To be asked once all have been added."""
        of_tables = {stem(name_of_file(path)) for path in self._unnamed}
        found = {*self.texts, *self.pictures.exact, *self.area_files.exact, *of_tables}
        # A number alone would match IA_1, which Experiment Builder counts in its own way.
        found |= {name for name in self.area_files.loose if not name.isdigit()}
        found |= {_AFFIXES.sub("", name) for name in of_tables}
        return found | {screen for who, trial, screen in self.areas if screen and not who + trial}

    def is_named(self, record: Record) -> bool:
        """Whether the record's source gives the name of a stimulus that is here."""
        return not self.names.isdisjoint(self._names(record))

    def has_words(self, record: Record) -> bool:
        """Whether the record has words of its own, or boxes are listed for its trial."""
        if record.areas:
            return word_boxes.are_words(record.areas.labels)
        return any(key in self.areas for key in self._keys(record) if key[1])

    def for_trying(self) -> "Stimuli":
        """A copy whose matches leave no trace here, or in the log."""
        trying = copy.copy(self)
        trying.log, trying.areas = ImportLog(), dict(self.areas)
        trying.placer = PicturePlacer(self.options, trying.log)
        trying.used, trying._read_texts, trying._finished, trying._placed = set(), set(), {}, {}
        trying._add_unnamed(self.names)
        return trying

    def _add_unnamed(self, names: set[str]) -> None:
        for path, found in self._unnamed.items():
            own = _screen_in(name_of_file(path), names)
            paged = {key: "-".join(filter(None, (own, key[2]))) for key in found}
            if len(self._unnamed) > 1 or not names.isdisjoint(map(stem, paged.values())):
                found = {(*key[:2], paged[key]): areas for key, areas in found.items()}
            self.add_screens(found)

    def name_screens(self, records: list[Record]) -> None:
        """A table that names no screen is for the one named like its file, or else for all."""
        self._add_unnamed({name for record in records for name in self._names(record)})
        screens = list(dict.fromkeys(record.screen for record in records if not record.areas))
        if _ANY in self.areas and len(screens) > 1:
            raise InputError(
                f"{self.areas[_ANY].source}: it does not say which screen its words are on, and "
                f"the recordings show {quoted(screens)}. Add a column “screen”, or name the file "
                "after its screen."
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
            self.texts[stem(screen)].append(Text(table.path, text.replace("\\n", "\n"), *rest))
        others = [name for name in table.columns if name not in theirs.values()]
        self.log.note_names(table.path, "the columns {} were not copied", others)

    def words_of(self, record: Record) -> Areas:
        """A screen without words has none, and perhaps a picture."""
        areas, name = record.areas or self._listed(record), self._text_name(record)
        if areas and not word_boxes.are_words(areas.labels):
            areas = self._instead_of(areas, name)
        if not areas and name:
            areas = self._from_text(name)
        areas = areas or Areas([], np.zeros((0, 4)))
        shown = self._picture(record)  # which also finds the place that its message gave
        areas = self.placer.place(areas, record, areas.picture or shown)
        areas = replace(areas, goal=record.goal or areas.goal, source=areas.source or record.path)
        key = areas.content, areas.picture, tuple(areas.column_values.items())
        if key not in self._finished:
            self._finished[key] = self._finish(areas, name) if areas.labels else areas
        return self._finished[key]

    def _finish(self, areas: Areas, text_name: str) -> Areas:
        path, most = areas.source or Path(), 10 * limits.WORDS_ON_A_SCREEN
        limits.check_count(path, len(areas.labels), most, "boxes on a screen")
        text = [word for paragraph in self.texts.get(text_name, ()) for word in paragraph.words]
        words = word_boxes.as_words(areas, text, self.log)
        if words.labels == text:
            self._read_texts.add(text_name)
        if areas.picture or not (words.paragraphs and all(words.paragraphs)):
            self.log.met.add("paragraphs")
        return with_paragraphs(path, words, self.options, self.log)

    def _instead_of(self, regions: Areas, text_name: str) -> Areas | None:
        """With no text to take their place, regions are kept for the gate to refuse."""
        if text_name:
            self.log.note("Areas that are not words were left out, and the text was used.")
        elif not any(regions.labels):
            self.log.warn("Areas without labels were left out. Add the screens' texts.")
        return regions if any(regions.labels) and not text_name else None

    def _names(self, record: Record) -> list[str]:
        """What a picture, a text or a file of areas for this record might be called."""
        values = (v for v in record.variables.values() if isinstance(v, str) and _SUFFIX.search(v))
        file = record.areas.source if record.areas else None
        of_areas = [file.name] if file and file != record.path else []
        own = f"{record.participant}-{record.label}"  # as a screen without a name is called
        names = (record.screen, *record.pictures, *values, *of_areas, own, *record.stimuli)
        return [stem(name) for name in names if name]

    def _picture(self, record: Record) -> Path | None:
        found = next(filter(None, map(self.pictures.get, self._names(record))), None)
        for name, placement in record.pictures.items():
            if found and stem(name) == stem(found.name):
                record.placement = placement
                break
        return found

    def _text_name(self, record: Record) -> str:
        name = next((name for name in self._names(record) if name in self.texts), "")
        self.text_files.get(name)  # refuses two different files of that name
        return name

    def _keys(self, record: Record) -> list[ScreenId]:
        """The keys under which a record's word boxes might be listed, the most telling first."""
        screen = stem(record.screen)
        places = (record.label, screen), ("", screen), (record.label, ""), ("", "")
        keys = [(who, *place) for who in (record.participant, "") for place in places]
        # Boxes may call an item a trial. The user's word for the screen then comes first.
        chosen = screen and self.options.mapping().get("screen")
        return [*keys[:4], ("", record.screen, ""), *keys[4:]] if chosen else keys

    def _listed(self, record: Record) -> Areas | None:
        """The boxes whose key says most of this record; or else those of a file with its name."""
        by_name = (("", "", name) for name in self._names(record) if self._has_boxes(name))
        key = next(filter(self.areas.__contains__, chain(self._keys(record), by_name)), None)
        if not (key := key or self._only_screen_of(record)):
            return None
        self.used.add(key)
        return self.areas[key]

    def _only_screen_of(self, record: Record) -> ScreenId | None:
        """A record's only possible screen, where the words name screens and it does not."""
        trials = ((record.participant, record.label), ("", record.label))
        keys = [] if record.screen else [key for key in self.areas if key[:2] in trials]
        return keys[0] if len(keys) == 1 else None

    def _has_boxes(self, name: str) -> bool:
        """A file of areas is read when first asked for."""
        if (key := ("", "", name)) not in self.areas and (path := self.area_files.get(name, True)):
            rows = interest_areas.read(path, self.log, self.options.encoding)
            self.areas[key] = replace(Areas.of(row[:5] for row in rows), source=path)
        return key in self.areas

    def _from_text(self, name: str) -> Areas:
        if name not in self._placed:
            texts = self.texts[name]
            if picture := self.pictures.get(name):
                placed = from_picture(picture, texts, self.options, self.log)
            else:
                placed = from_font(texts, self.options)
                self.log.met.add("font")
            goal = max(text.goal for text in texts)
            self._placed[name] = replace(placed, goal=goal, source=texts[0].path)
        return self._placed[name]

    def report_unused(self, records: list[Record]) -> None:
        self.placer.check()
        log, wordless = self.log, [r for r in records if not (r.areas and r.areas.labels)]
        if self.areas and len(wordless) == len(records) and not self.used:
            (key, areas), record = next(iter(self.areas.items())), records[0]
            theirs, ours = key, (record.participant, record.label, record.screen)
            raise InputError(
                f"{areas.source}: its words match no trial. They are for "
                f"“{' / '.join(filter(None, theirs))}” and so on, and the fixations of "
                f"{record.path.name} for “{' / '.join(filter(None, ours))}”. Give both the same "
                "names, or say which column or variable they share, as in --column screen=NAME."
            )
        shown = {path for path in map(self._picture, records) if path}
        if len(wordless) == len(records):
            self._refuse_unmatched(records[0], shown)
        if unused := [" / ".join(filter(None, key)) for key in self.areas if key not in self.used]:
            count = counted(len(unused), "screen")
            log.list_names(f"Left out {count} with words but no fixations: {{}}.", unused)
        texts = [name for name in self.texts if name not in {*self._placed, *self._read_texts}]
        log.list_names("The texts {} were not used: no screen without words has the name.", texts)
        bare = (r.areas.picture for r in records if r.areas and not r.areas.labels)
        log.list_names(
            "The pictures {} have no text, so there is no Gap. Add each one's words: a .txt file "
            "of the same name, or a table with the columns screen and text.",
            [path.name for path in bare if path],
        )
        log.met |= {"pictures"} if shown else set()
        spare = [path.name for path in self.sources.pictures if path not in shown]
        log.list_names("No screen has the name of the pictures {}.", spare)
        idle = [path.name for path in self.sources.area_files if path.resolve() not in log.used]
        log.list_names("No trial or screen has the interest-area files {}.", idle)

    def _refuse_unmatched(self, record: Record, shown: set[Path]) -> None:
        """Stimuli that matched nothing must not give a study without words."""
        texts = [own[0].path for name, own in self.texts.items() if name not in self._placed]
        areas = [path for path in self.sources.area_files if path.resolve() not in self.log.used]
        if unmatched := [*texts, *areas, *([] if shown else self.sources.pictures)]:
            called = quoted(dict.fromkeys([*self._names(record), record.label]))
            raise InputError(
                f"{unmatched[0]}: no trial has this stimulus, or any other given. The first "
                f"screen of {record.path.name} is called {called}. Give the stimuli such names, or "
                "say which column or variable has theirs, as in --column screen=NAME. To import "
                "without words, leave them out."
            )


class _ByName:
    """Files by the screen that they are named after."""

    def __init__(self, paths: list[Path]) -> None:
        self.exact: dict[str, list[Path]] = defaultdict(list)
        self.loose: dict[str, list[Path]] = defaultdict(list)
        for path in paths:
            self.exact[stem(path.name)].append(path)
            self.loose[_AFFIXES.sub("", stem(name_of_file(path)))].append(path)

    def get(self, name: str, loosely: bool = False) -> Path | None:
        paths = self.exact.get(name, [])
        # A number alone would match IA_1, which Experiment Builder counts in its own way.
        if loosely and not name.isdigit():
            paths = self.loose.get(name, paths)
            paths = [path for path in paths if "word" in path.name.lower()] or paths
        for other in paths[1:]:
            if other.suffix == paths[0].suffix and other.read_bytes() != paths[0].read_bytes():
                raise InputError(
                    f"{other}: {paths[0]} is for the screen “{name}” too, and differs. Import only "
                    "one of them, or each folder apart (--add)."
                )
        return paths[0] if paths else None


def _screen_in(file_name: str, screens: set[str]) -> str:
    name = stem(file_name)
    return name if name in screens else _AFFIXES.sub("", name)


def stem(name: str) -> str:
    """A stimulus's name for matching: in lower case, and without a file's folders or ending."""
    is_file = _SUFFIX.search(name)
    return tokens.fold(_SUFFIX.sub("", re.split(r"[\\/]", name)[-1]) if is_file else name)
