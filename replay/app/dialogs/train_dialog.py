"""Training LSA on a corpus."""

from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from replay.api import semantics
from replay.app.core.state import State
from replay.app.dialogs.task_dialog import TaskDialog
from replay.app.parts import choosing, messages, widgets
from replay.app.parts.form import Form
from replay.semantics.train_options import TrainOptions


class TrainDialog(TaskDialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, state, "Train LSA", "Train…")
        self.options, self.form = TrainOptions(), Form(TrainOptions, {"": TrainOptions.fields()})
        self.corpus = widgets.named(
            QLineEdit(placeholderText="A file or folder of plain text"), "Corpus"
        )
        title = "Choose a Corpus"
        file = widgets.button(
            "File…", lambda: self._use(QFileDialog.getOpenFileName(self, title)[0])
        )
        folder = widgets.button(
            "Folder…", lambda: self._use(QFileDialog.getExistingDirectory(self, title))
        )
        self.form.rows.insertRow(0, "Corpus", widgets.row(self.corpus, file, folder))
        self.form.changed.connect(self._change)
        hint = messages.label(
            "Each paragraph is one passage. The paper used 24 million words of general text.",
            role="hint",
        )
        self.fill(widgets.column(hint, self.form, None))
        self.resize(560, 240)

    def _change(self, name: str, value: object) -> None:
        self.options = self.changed(self.options, self.form, name, value)

    def _use(self, corpus: str) -> None:
        self.corpus.setText(corpus or self.corpus.text())

    def go(self) -> None:
        corpus, options = self.corpus.text(), self.options.as_keywords()
        if not corpus:
            self.fail("Choose a corpus first.")
            return
        start = self.state.out_folder / "lsa.npz"
        if not (out := choosing.new_file(self, start, ("npz", "txt", "vec"))):
            return

        def done(_: object) -> None:
            self.state.use_new_space(str(out))
            self.state.saved("", out)
            self.accept()

        self.run(
            lambda report: semantics.train_space(corpus, out, progress=report, **options), done
        )
