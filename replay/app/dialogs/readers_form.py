"""The options of simulated readers, with only the rows that apply to them."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtWidgets import QFileDialog

from replay.app.parts import widgets
from replay.app.parts.form import Form
from replay.options import Options
from replay.simulation.simulate_options import ReaderOptions

_MORE = "More about the readers"


class ReadersForm(Form):
    def __init__(self, options: ReaderOptions, first: Iterable[str]) -> None:
        """The options in `first` lead, and most others are folded away."""
        names = [*dict.fromkeys([*first, "rule"]), "texts"]
        others = [name for name in options.fields() if name not in names]
        super().__init__(type(options), {"": names, _MORE: others}, folded=[_MORE])
        self.editors["texts"].setPlaceholderText("The bundled, model-written texts")
        browse = widgets.button("Choose Texts…", self._choose_texts)
        self.rows.insertRow(len(names), "", browse)
        self.show_values(options)

    def show_values(self, values: Options) -> None:
        super().show_values(values)
        if isinstance(values, ReaderOptions):
            for name, editor in self.editors.items():
                editor.setEnabled(name not in values.unused)

    def _choose_texts(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Choose Goals and Paragraphs")[0]:
            self.changed.emit("texts", name)


def keywords_of(options: ReaderOptions) -> dict[str, Any]:
    return {
        name: value for name, value in options.as_keywords().items() if name not in options.unused
    }
