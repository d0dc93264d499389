"""An import's options, with only the rows that its files have a use for."""

from replay.app.parts import messages
from replay.app.parts.form import Form
from replay.app.parts.inputs import Choice
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog
from replay.importing.sources import Sources
from replay.study.tables import BOX, SCREEN_KEY

_OF_A_SCREEN = (*SCREEN_KEY, "goal")
_OF_A_FIXATION = "x", "y", "duration", "start", "time"
_OF_A_WORD = ("word", *BOX, "width", "height")
_MESSAGES = "trial_message", "onset_message", "offset_message"
_FONT = "font", "font_size", "line_spacing", "text_left", "text_top", "text_width"
_SECTIONS = {
    "Units and trials": ("eye", "screen_size", "units", "time_unit", "group_by", "encoding"),
    "Data Viewer": ("interest_period",),
    "EyeLink messages": _MESSAGES,
    "Paragraphs": ("paragraphs", "split_x", "split_y"),
    "Pictures": ("picture_place",),
    "Texts without boxes": _FONT,
}
_SUGGESTIONS = {
    "encoding": ("", "cp1250", "cp1251", "cp1252", "cp1255", "gbk", "mac-roman"),
    "picture_place": ("", "centre", "fit", "fill", "top-left"),
}
_NONE = "(none)"


class ImportForm(Form):
    def __init__(self) -> None:
        suggested = ("group_by", "interest_period", *_MESSAGES, *_SUGGESTIONS)
        super().__init__(ImportOptions, _SECTIONS, suggested)
        for name, values in _SUGGESTIONS.items():
            self.editors[name].offer(values, "")
        self.mapping: dict[str, str] = {}
        self.roles = {role: Choice() for role in (*_OF_A_SCREEN, *_OF_A_FIXATION, *_OF_A_WORD)}
        self.rows.insertRow(0, messages.label("Columns and variables", role="heading"))
        for row, (role, choice) in enumerate(self.roles.items(), 1):
            self.rows.insertRow(row, role, choice)
            choice.textActivated.connect(lambda theirs, role=role: self._map(role, theirs))

    def _map(self, role: str, theirs: str) -> None:
        mapping = self.mapping | {role: "" if theirs == _NONE else theirs}
        self.changed.emit("column", [f"{ours}={name}" for ours, name in mapping.items()])

    def offer(self, read: Sources, options: ImportOptions, log: ImportLog, sound: bool) -> None:
        """Where the import is not `sound`, any row might be the remedy."""
        self.mapping = options.mapping()
        taken = log.mapping | self.mapping
        several = len(read.tables) > (0 if read.recordings or read.samples else 1)
        words = several and (not sound or "word" in taken)
        for role, choice in self.roles.items():
            choice.offer([_NONE, *log.columns], taken.get(role) or _NONE)
            in_tables = words if role in _OF_A_WORD else bool(read.tables or read.samples)
            self.rows.setRowVisible(choice, in_tables or role in _OF_A_SCREEN)
        for name in _MESSAGES:
            off = ["none"] if name == "onset_message" else []
            self.editors[name].offer(["", *off, *log.messages], getattr(options, name))
        self.editors["interest_period"].offer(["", *log.periods], options.interest_period)
        self.show_section("Data Viewer", bool(log.periods or options.interest_period))
        self.show_section("Pictures", bool(read.pictures))
        groups = dict.fromkeys(["auto", "goal", "none", *log.columns])
        self.editors["group_by"].offer(groups, options.group_by)
        self.show_section("EyeLink messages", bool(read.recordings))
        self.show_section("Texts without boxes", bool(read.texts) or "text" in taken)
