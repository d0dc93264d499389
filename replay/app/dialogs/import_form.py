"""An import's options. The few that matter lead, and only those that its files can use show."""

from replay.app.parts import option_words, widgets
from replay.app.parts.form import Form, add_row
from replay.app.parts.inputs import Choice
from replay.importing.import_options import ImportOptions
from replay.importing.records import ImportLog
from replay.importing.sources import Sources

_LEADING, _FIXATIONS, _WORDS = "Which column is which", "Fixations' columns", "Words' columns"
# Our columns under each heading, and what the form calls them.
_ROLES = {
    _LEADING: {"participant": "Participant", "trial": "Trial", "screen": "Screen", "goal": "Goal"},
    _FIXATIONS: {
        "x": "Across (x)",
        "y": "Down (y)",
        "duration": "Duration",
        "start": "Start time",
        "time": "A sample's time",
    },
    _WORDS: {
        "word": "Word",
        **{edge: f"{edge.capitalize()} edge" for edge in ("left", "top", "right", "bottom")},
        "width": "Width",
        "height": "Height",
    },
}
_MESSAGES = "trial_message", "onset_message", "offset_message"
_FONT = "font", "font_size", "line_spacing", "text_left", "text_top", "text_width"
_SECTIONS = {
    _LEADING: ("group_by", "interest_period"),
    _FIXATIONS: (),
    _WORDS: (),
    "Eye, units and encoding": ("eye", "screen_size", "units", "time_unit", "encoding"),
    "Gaze that misses the words": ("flip_y", "gaze_scale", "gaze_shift", "trust_gaze"),
    "EyeLink messages": _MESSAGES,
    "Paragraphs": ("paragraphs", "split_x", "split_y"),
    "Pictures": ("picture_place",),
    "Texts without boxes": _FONT,
}
_SUGGESTIONS = {
    "encoding": {"": option_words.AUTOMATIC}
    | dict.fromkeys(("cp1250", "cp1251", "cp1252", "cp1255", "gbk", "mac-roman"), ""),
    "picture_place": {
        "": option_words.AUTOMATIC,
        "centre": "In the centre",
        "fit": "Scaled to fit",
        "fill": "Filling the screen",
        "top-left": "At the top left",
    },
}
_GROUPS = {"auto": option_words.AUTOMATIC, "goal": "Their goal", "none": "Each is a trial"}
_NONE = {"": "(none)"}


class ImportForm(Form):
    def __init__(self) -> None:
        suggested = ("group_by", "interest_period", *_MESSAGES, *_SUGGESTIONS)
        super().__init__(ImportOptions, _SECTIONS, suggested, folded=list(_SECTIONS)[1:])
        for name, values in _SUGGESTIONS.items():
            self.editors[name].offer(values, "")
        self.mapping: dict[str, str] = {}
        self.roles: dict[str, Choice] = {}
        for heading, labels in _ROLES.items():
            for row, (role, label) in enumerate(labels.items(), heading == _LEADING):
                tip = f"The column or variable of your files that gives this: {label.lower()}."
                choice = self.roles[role] = widgets.named(Choice(), label, tip)
                add_row(self.rows_under[heading], label, choice, row)
                choice.chosen.connect(lambda theirs, role=role: self._map(role, theirs))

    def _map(self, role: str, theirs: str) -> None:
        mapping = self.mapping | {role: theirs}
        self.changed.emit("column", [f"{ours}={name}" for ours, name in mapping.items()])

    def offer(self, read: Sources, options: ImportOptions, log: ImportLog, sound: bool) -> None:
        """Where the import is not `sound`, any row might be the remedy."""
        self.mapping = options.mapping()
        taken, columns = log.mapping | self.mapping, dict.fromkeys(log.columns, "")
        for role, choice in self.roles.items():
            choice.offer(_NONE | columns, taken.get(role, ""))
        for name in _MESSAGES:
            off = ["none"] if name == "onset_message" else []
            self.editors[name].offer(["", *off, *log.messages], getattr(options, name))
        self.editors["interest_period"].offer(["", *log.periods], options.interest_period)
        self.show_row(self.editors["interest_period"], bool(log.periods or options.interest_period))
        self.editors["group_by"].offer(_GROUPS | columns, options.group_by)
        several = len(read.tables) > (0 if read.recordings or read.samples else 1)
        for heading, useful in {
            _FIXATIONS: read.tables or read.samples,
            _WORDS: several and (not sound or "word" in taken),
            "EyeLink messages": read.recordings,
            "Pictures": read.pictures,
            "Texts without boxes": read.texts or "text" in taken,
        }.items():
            self.show_section(heading, bool(useful))

    def unfold_remedies(self, problem: str) -> None:
        """Opens the sections with the options that a message names."""
        for heading, fold in self.folds.items():
            flags = [ImportOptions.fields()[name].flag for name in _SECTIONS[heading]]
            if any(flag in problem for flag in flags) or (
                heading in _ROLES and "column" in problem
            ):
                fold.unfold()
