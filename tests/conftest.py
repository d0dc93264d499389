import os
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from browsing import browser, page  # noqa: F401 - fixtures
from hypothesis import HealthCheck, settings

import replay

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("REPLAY_EXAMPLES", 40)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("other people's recordings are not in the repository: ../shared/data is absent")
    return folder


@pytest.fixture(scope="session")
def example():
    return replay.load()


@pytest.fixture(scope="session")
def analysed(example):
    return replay.analyze(example)


@pytest.fixture
def folder(tmp_path, example):
    """The example's first goal, for every reader, as a study that may be written to."""
    from making import write

    kept = example.tables.only(example.select(trial="01"))
    return write(tmp_path / "study", kept.words, kept.fixations)


@pytest.fixture
def run(capsys):
    """The command: its exit status, output and errors."""
    from replay.cli.main import main

    def call(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def window(qtbot, tmp_path):
    from PySide6.QtCore import QSettings

    from replay.app.window import Window

    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "home"))
    made = Window()
    made.resize(1366, 740)
    with qtbot.waitActive(made):
        made.show()
    yield made
    made.dispose()
