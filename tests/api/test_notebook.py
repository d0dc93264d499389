"""The manual's notebook in a real kernel, and what Replay's objects display."""

import asyncio
import base64
import io
import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest
from making import fixations, paragraph
from nbclient import NotebookClient
from PIL import Image

import replay

NOTEBOOK = Path(__file__).resolve().parents[2] / "docs" / "notebook.ipynb"


class Watching(NotebookClient):
    """Keeps the outputs that a later one replaces, as a progress bar's are."""

    def process_message(self, message, cell, cell_index):
        if html := message["content"].get("data", {}).get("text/html"):
            self.seen.append(html)
        return super().process_message(message, cell, cell_index)


def test_the_notebook_goes_from_data_frames_to_a_fit_and_a_replay(page, tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    # However quick the machine, the bars show.
    notebook.cells.insert(0, nbformat.v4.new_code_cell("import replay.notebook as n; n._DELAY = 0"))
    client = Watching(notebook, timeout=600, resources={"metadata": {"path": tmp_path}})
    client.seen = []
    with ThreadPoolExecutor() as apart:  # from the browser's event loop
        apart.submit(asyncio.run, client.async_execute()).result()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output for output in outputs if output.output_type == "stream"] == []
    results = [output.data for output in outputs if output.output_type == "execute_result"]
    _, study, analysis, figure, fit, _, effects, shared = results
    assert "Study of 12 participants" in study["text/html"] and "half" in study["text/html"]
    assert "Analysis of 12 participants" in analysis["text/html"]
    assert "Readers stopped sooner where Gap was larger" in fit["text/html"]
    assert all("Simulated readers" in one["text/html"] for one in (study, analysis, fit))
    for picture in (figure, effects):
        assert Image.open(io.BytesIO(base64.b64decode(picture["image/png"]))).width > 1000
    assert any("<progress" in html for html in client.seen)
    assert "<progress" not in json.dumps(outputs)
    assert [path.name for path in tmp_path.iterdir()] == ["home"]

    page.set_content(shared["text/html"])
    cell = page.frame_locator("iframe")
    cell.locator("#values span").first.wait_for()
    assert "fixation 1/" in cell.locator("#place").inner_text()
    cell.locator("#play").click()
    # Any later fixation will do, as a single one can pass between two looks.
    cell.locator("#place", has_text=re.compile(r"fixation ([3-9]|\d\d+)/")).wait_for()


@pytest.mark.filterwarnings("ignore::replay.StudyWarning")
def test_users_names_stay_text_in_a_summary():
    session = fixations((110, 100), (160, 100)).assign(**{"<b>x": "<i>y"})
    study = replay.Study.of(paragraph("snow and ice"), session)
    for shown in (study, replay.analyze(study, where={"<b>x": "<i>y"})):
        assert "&lt;b&gt;x" in shown._repr_html_() and "<b>x" not in shown._repr_html_()


def test_a_figure_without_a_file_is_the_one_that_would_be_saved(analysed, tmp_path):
    replay.figure(analysed, tmp_path / "a.png", fixation=5)
    png, _ = replay.figure(analysed, fixation=5)._repr_png_()
    with Image.open(tmp_path / "a.png") as saved:
        assert Image.open(io.BytesIO(png)).tobytes() == saved.tobytes()
    with pytest.raises(replay.InputError, match="without a file"):
        replay.figure(analysed, data=True)


def test_a_fit_is_drawn_with_its_own_rules_and_claims_no_command(analysed, tmp_path):
    rule = replay.Rule("slowing", lambda fixations: fixations["duration"])
    fit = replay.fit(analysed, rules=[rule], draws=20)
    replay.figure(fit, tmp_path / "a.svg", panels="effects,chance")
    drawn, _, marks = (tmp_path / "a.svg").read_text("utf-8").partition("</desc>")
    assert "own_rules" in drawn and '"command"' not in drawn and "slowing" in marks
    with pytest.raises(replay.InputError, match="already made"):
        replay.figure(fit, panels="effects", pi="4/11")
