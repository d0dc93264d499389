"""Whatever goes wrong, and whenever, a folder holds the old state or the new one, whole.

Each writing command runs once to count its steps, and then once for each step, failing there.
"""

import errno
import io
import os
import random
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from making import copy_folder, fixations, paragraph, write
from PIL import Image

import replay
from replay.formats import transaction
from replay.formats.output import saving_results
from replay.formats.studies import study_file, study_writing
from replay.plotting import styles
from replay.plotting.export import figure_files, fit_folder, lab_figure
from replay.plotting.export.report_pages import ReportPages
from replay.plotting.figure_options import FigureOptions
from replay.progress import Cancelled
from replay.simulation.planning import Plan
from replay.simulation.simulate_options import PlanOptions
from replay.stopping.registry import RULES
from replay.stopping.searcher import Searcher
from replay.study.corrections import Corrections
from replay.study.settings import Settings

pytestmark = [
    pytest.mark.usefixtures("qapp"),
    pytest.mark.filterwarnings("ignore::replay.StudyWarning"),
]

# Of the writes to one open file, these many are tried: a video makes hundreds.
WRITES_TRIED = 3
MINE = {"notes.txt": b"mine", "analysis.R": b"lm(y ~ x)", "mine/fit.json": b"{}"}


def contents(folder):
    """Folders too, so that one left behind shows."""
    found = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*")}
    return {name: p.read_bytes() if p.is_file() else None for name, p in found.items()}


class Steps:
    """Calls `at(kind)` before each thing that a command does to a folder, or that can cancel it."""

    def __init__(self, monkeypatch, root):
        self.root, self.at, self.inside = str(root), None, threading.local()
        for name in ("replace", "mkdir", "unlink", "rmdir", "chmod", "utime", "fsync"):
            monkeypatch.setattr(os, name, self._before(name, getattr(os, name)))
        monkeypatch.setattr(Path, "touch", self._before("touch", Path.touch))
        monkeypatch.setattr(shutil, "copyfile", self._before("write", shutil.copyfile))
        monkeypatch.setattr(io, "open", self._opening(io.open))

    def step(self, kind):
        if self.at and not getattr(self.inside, "busy", False):
            self.inside.busy = True
            try:
                self.at(kind)
            finally:
                self.inside.busy = False

    def progress(self, share, doing):
        self.step("cancel")

    def _before(self, kind, function):
        def call(*arguments, **options):
            text = " ".join(map(str, arguments))
            if kind == "fsync" or (self.root in text and not text.endswith("lock")):
                self.step(kind)
            return function(*arguments, **options)

        return call

    def _opening(self, real):
        steps = self

        class File(io.FileIO):
            writes = 0

            def write(self, data):
                self.writes += 1
                if self.writes <= WRITES_TRIED:
                    steps.step("write")
                return super().write(data)

        def call(file, mode="r", buffering=-1, encoding=None, *more, **options):
            if "w" not in mode or self.root not in str(file) or not self.at:
                return real(file, mode, buffering, encoding, *more, **options)
            self.step("open")
            binary = io.BufferedWriter(File(file, "w"))
            return binary if "b" in mode else io.TextIOWrapper(binary, encoding, *more, **options)

        return call


@pytest.fixture(scope="module")
def commands(tmp_path_factory, example):
    """Each takes the folder, 0 or 1 for the old result or the new, and a progress callback."""
    home = tmp_path_factory.mktemp("sources")
    words = paragraph("snow and ice\non the peaks", goal="mountain")
    small = replay.load(write(home / "small", words, fixations((110, 100), (160, 150))))
    analyses = [replay.analyze(small, slope=slope) for slope in (-0.1, -0.2)]
    part = replace(example, tables=example.tables.only(example.select(participant="sim01")))
    fits = [replay.fit(part, draws=20, sensitivity=not n, seed=n) for n in (0, 1)]
    curve = {
        "participants": [2, 4, 8],
        "stops": [9, 18, 36],
        "se": [3.0, 2.0, 1.0],
        "power": [0.1, 0.5, 0.9],
    }
    plan = Plan(PlanOptions(), Settings(), RULES["gap"], 20, {20: pd.DataFrame(curve)})
    designs = [replay.design_stimuli({goal: ["The ice is cold."]}) for goal in ("snow", "tax")]
    rng = random.Random(0)
    vocabulary = [a + b + c for a in "bdgkmp" for b in "aeiou" for c in "lnrstz"]
    passages = (" ".join(rng.choices(vocabulary, k=30)) for _ in range(200))
    (home / "corpus.txt").write_text("\n\n".join(passages))
    replay.train_space(home / "corpus.txt", home / "vectors.npz", dimensions=8)
    for n in range(3):
        fixations((110 + n, 100), participant=f"p{n}").to_csv(home / f"{n}.csv", index=False)
    Image.new("RGB", (400, 300), "grey").save(home / "s.png")

    def study(out, n, progress, **how):
        replay.import_files([home / f"{n}.csv", home / "s.png"], out, progress=progress, **how)
        if not n:
            excluded = Corrections().with_participant("p0", True)
            study_file.write(out, study_file.Saved(corrections=excluded))

    def simulated(out, n, progress):
        """As `simulate` writes, without the wait for its readers."""
        with study_writing.writing(example.tables.only(example.select()[n:2]), out, True):
            progress(1, "Writing the study")

    def look(n):
        return {"dpi": 72, "panels": "page" if n else "page,gap"}

    return {
        "analyze": lambda out, n, p: replay.save_tables(analyses[n], out, progress=p),
        "fit": lambda out, n, p: replay.save_fit(fits[n], out, progress=p),
        "figure": lambda out, n, p: replay.figure(analyses[n], out / "a.svg", progress=p),
        "figure --data": lambda out, n, p: replay.figure(
            analyses[n], out / "a.png", data=True, progress=p, **look(n)
        ),
        "figure --all": lambda out, n, p: replay.figures(
            analyses[n], out, data=True, progress=p, **look(n)
        ),
        "booklet": lambda out, n, p: replay.figures(analyses[n], out / "a.pdf", progress=p),
        **{
            f"video {kind}": lambda out, n, p, kind=kind: replay.video(
                analyses[n], out / f"a.{kind}", fps=5, width_px=320, progress=p
            )
            for kind in ("gif", "mp4")
        },
        "kantor --figure": lambda out, n, p: lab_figure.save(
            Searcher.of(a=1 + n), "SF", None, out / "a.svg", FigureOptions()
        ),
        "report": lambda out, n, p: replay.report(
            analyses[n], out / "a.pdf", fit=False, progress=p
        ),
        "plan": lambda out, n, p: replay.save_plan(replace(plan, curves={20: plan.curve[n:]}), out),
        "save a style": lambda out, n, p: styles.write(FigureOptions(dpi=100 + n), out / "a.json"),
        "space design": lambda out, n, p: replay.save_design(designs[n], out),
        "space train": lambda out, n, p: replay.train_space(
            home / "corpus.txt", out / "a.txt", dimensions=4 + n, progress=p
        ),
        "space calibrate": lambda out, n, p: (
            replay.calibrate_space(
                home / "vectors.npz", out / "a.npz", corpus=home / "corpus.txt", progress=p
            )
            if n
            else (out / "a.npz").write_text("old")
        ),
        "import": lambda out, n, p: n and study(out / "new" / "study", n, p),
        "import --overwrite": lambda out, n, p: study(out, n, p, overwrite=True),
        "import --add": lambda out, n, p: study(out, n, p, add=bool(n)),
        "simulate": simulated,
        "save a copy": lambda out, n, p: n and study_writing.copy(small, out / "copy", p),
        "save corrections": lambda out, n, p: study_file.write(
            out, study_file.Saved.of(analyses[n].study)
        ),
    }


COMMANDS = [
    *("analyze", "fit", "figure", "figure --data", "figure --all", "booklet", "video gif"),
    *("video mp4", "kantor --figure", "space design", "space train", "space calibrate", "import"),
    *("import --overwrite", "import --add", "simulate", "save a copy", "save corrections"),
    *("report", "plan", "save a style"),
]


@pytest.fixture(params=COMMANDS)
def trial(request, commands, tmp_path, monkeypatch):
    """Runs the command over its old result with `at` called at each step. Gives any error."""
    # Drawing is slow, and a PDF holds the time. Writing is left as it is.
    monkeypatch.setattr(
        figure_files, "pdf", lambda sheets, about: b"%d %b" % (len(list(sheets)), about.encode())
    )
    monkeypatch.setattr(ReportPages, "pdf", lambda self, size, about: (about.encode(), 1))
    monkeypatch.setattr(fit_folder, "FIT_PANELS", ("sensitivity",))
    command, out, start = commands[request.param], tmp_path / "out", tmp_path / "start"
    for name, content in MINE.items():
        (start / name).parent.mkdir(parents=True, exist_ok=True)
        (start / name).write_bytes(content)
    command(start, 0, lambda *_: None)
    steps = Steps(monkeypatch, out)

    def run(at):
        shutil.rmtree(out, ignore_errors=True)
        copy_folder(start, out)
        steps.at, token = at, transaction.before_commit.set(lambda: steps.step("cancel"))
        try:
            command(out, 1, steps.progress)
        except (replay.InputError, Cancelled, KeyboardInterrupt) as error:
            return error
        finally:
            steps.at = None
            transaction.before_commit.reset(token)

    run.kinds = []
    assert run(run.kinds.append) is None
    run.out, run.old, run.new = out, contents(start), contents(out)
    assert run.old != run.new
    assert MINE.items() < run.new.items()
    assert {"replace", "write", "cancel"} <= set(run.kinds)
    return run


def failing(number, error, lasting=False):
    """At that step; and with `lasting`, at each later step of its kind, as on a full disk."""
    seen = []

    def at(kind):
        seen.append(kind)
        if len(seen) == number + 1 or (lasting and len(seen) > number and kind == seen[number]):
            raise error

    return at


def recovered(folder):
    """As after the next opening, less the empty folders that a first write had made."""
    for home in {path.parent for path in folder.rglob(".replay-new-*")}:
        transaction.recover(home)
    assert not [*folder.rglob(".replay-new-*")]
    return files(contents(folder))


def files(state):
    return {name: content for name, content in state.items() if content is not None}


def test_an_error_or_a_cancel_at_any_step_leaves_the_old_state_or_the_new(trial):
    for number, kind in enumerate(trial.kinds):
        full = OSError(errno.ENOSPC, "No space left on device")
        error = trial(failing(number, Cancelled() if kind == "cancel" else full, kind == "write"))
        if kind in ("cancel", "write", "open", "replace", "fsync", "touch"):
            assert error, (number, kind)
        if error:
            assert contents(trial.out) == trial.old, (number, kind)
            assert kind == "cancel" or "Make room" in str(error)
        else:  # only tidying up failed
            assert recovered(trial.out) == files(trial.new), (number, kind)


def test_ctrl_c_or_a_drive_that_stops_renaming_is_made_good_on_the_next_opening(trial):
    for number in (n for n, kind in enumerate(trial.kinds) if kind == "replace"):
        assert trial(failing(number, KeyboardInterrupt()))
        assert contents(trial.out) == trial.old, number
        assert trial(failing(number, OSError(errno.EIO, "Input/output error"), lasting=True))
        assert recovered(trial.out) in (files(trial.old), files(trial.new)), number


def test_a_kill_at_any_step_is_finished_or_undone_on_the_next_opening(trial, tmp_path, monkeypatch):
    """A copy of the folder at a step is what a kill there leaves. Recovery is killed in turn."""
    old, new, left = files(trial.old), files(trial.new), []

    def copy_of(folder):
        left.append(tmp_path / f"killed{len(left)}")
        copy_folder(folder, left[-1], ignore=shutil.ignore_patterns("*lock"))

    trial(lambda kind: kind != "cancel" and copy_of(trial.out))
    first, rng = list(left), random.Random(0)
    again = Steps(monkeypatch, tmp_path / "killed")
    for folder in first:
        there = {n: c for n, c in files(contents(folder)).items() if ".replay-new-" not in n}
        assert there.items() <= old.items() or there.items() <= new.items()
        again.at = lambda kind, folder=folder: rng.random() < 0.2 and copy_of(folder)
        assert recovered(folder) in (old, new)
        again.at = None
    for folder in left[len(first) :]:
        assert recovered(folder) in (old, new)


KILLED = """
import os, sys
import replay
real, count = os.replace, iter(range(int(sys.argv[3]), -1, -1))
os.replace = lambda *paths: real(*paths) if next(count) else os._exit(9)
replay.import_files(sys.argv[1], sys.argv[2], overwrite=True)
"""


@pytest.mark.parametrize(("renames", "participant"), [(1, "r"), (3, "new")])
def test_a_study_opens_after_its_import_was_really_killed(tmp_path, renames, participant):
    folder = write(tmp_path / "study", paragraph("snow"), fixations((110, 100)))
    fixations((120, 100), participant="new").to_csv(tmp_path / "f.csv", index=False)
    words = [sys.executable, "-c", KILLED, tmp_path / "f.csv", folder, str(renames)]
    assert subprocess.run(words, capture_output=True).returncode == 9
    assert replay.load(folder).fixations["participant"].tolist() == [participant]
    assert not [*folder.glob(".*")]


@pytest.mark.parametrize("name", ["visits.csv", "sessions/table.csv"])
def test_a_file_that_is_open_elsewhere_is_named_and_nothing_changes(folder, run, monkeypatch, name):
    real = os.replace

    def as_on_windows(source, target):
        if folder / name in (Path(source), Path(target)):
            raise PermissionError(errno.EACCES, "In use", str(source), None, str(target))
        real(source, target)

    assert run("analyze", folder, "--out", folder)[0] == 0
    before = contents(folder)
    if sys.platform != "win32":
        monkeypatch.setattr(os, "replace", as_on_windows)
    with (folder / name).open("rb"):
        if name == "visits.csv":
            status, _, err = run("analyze", folder, "--out", folder, "--rank", "words")
        else:
            status, _, err = run("simulate", "--out", folder, "--overwrite", "--participants", 1)
    assert status == 2
    assert f"{folder / name}: this file is open in another program" in err
    assert contents(folder) == before


def test_a_write_in_progress_is_not_taken_for_a_killed_one(tmp_path):
    with saving_results(tmp_path, "one") as slow:
        (slow / "one.csv").write_text("1")
        with saving_results(tmp_path, "two") as quick:
            (quick / "two.csv").write_text("2")
        transaction.recover(tmp_path)
    assert [path.name for path in sorted(tmp_path.glob("*.csv"))] == ["one.csv", "two.csv"]


def test_writers_side_by_side_leave_one_result_whole(tmp_path):
    def writer(n):
        for _ in range(5):
            with saving_results(tmp_path, "analysis") as scratch:
                for name in "abc":
                    (scratch / name).write_text(str(n))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(writer, range(4)))
    assert len({(tmp_path / name).read_text() for name in "abc"}) == 1
    assert sorted(contents(tmp_path)) == [".replay-files.json", "a", "b", "c"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_files_get_the_usual_permissions_or_those_of_the_file_they_replace(folder, tmp_path):
    (tmp_path / "usual").mkdir()
    (tmp_path / "usual" / "file").touch()
    with saving_results(tmp_path / "out", "a") as scratch:
        assert scratch.parent.stat().st_mode == (tmp_path / "usual").stat().st_mode
        (scratch / "a").write_text("1")
    assert (tmp_path / "out" / "a").stat().st_mode == (tmp_path / "usual" / "file").stat().st_mode
    (tmp_path / "out" / "a").chmod(0o600)
    with saving_results(tmp_path / "out", "a") as scratch:
        (scratch / "a").write_text("2")
    assert (tmp_path / "out" / "a").stat().st_mode & 0o777 == 0o600
