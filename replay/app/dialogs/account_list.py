"""What an import made of the files: a short list, with what needs checking first."""

import html

from PySide6.QtWidgets import QTextBrowser

from replay.importing.records import ImportLog
from replay.plotting.canvas.theme import Theme


class ImportAccount(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setTabChangesFocus(True)
        self.setAccessibleName("What was imported, and what to check")
        self.document().setIndentWidth(16)
        self.document().setDocumentMargin(7)

    def show_log(self, summary: str, log: ImportLog, theme: Theme) -> None:
        facts, problems = log.facts, log.problems
        parts = [f"<b>{html.escape(summary)}</b>"] if summary else []
        for heading, lines, tone in (
            (f"To check ({len(problems)})", problems, theme.model),
            ("How the files were read", facts, theme.muted),
        ):
            if lines:
                items = "".join(f"<li>{html.escape(line)}</li>" for line in lines)
                title = f'<p style="margin: 5px 0 0; color: {tone}"><b>{heading}</b></p>'
                parts.append(f'{title}<ul style="margin: 0">{items}</ul>')
        self.setHtml("".join(parts))
