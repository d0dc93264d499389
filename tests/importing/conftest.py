import pytest

import replay


@pytest.fixture
def imported(tmp_path):
    """Imports files given as {name: text}, or as paths. Gives the study and the log."""
    count = iter(range(10**6))

    def call(files, only=None, **options):
        """`only` names what to import, where that is not every file."""
        paths = files
        if isinstance(files, dict):
            paths = [tmp_path / name for name in files]
            for path, text in zip(paths, files.values(), strict=True):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text if isinstance(text, bytes) else text.encode())
        out = tmp_path / f"study{next(count)}"
        paths = [tmp_path / name for name in only] if only else paths
        log = replay.import_files(paths, out, **options).log
        return replay.load(out), "\n".join(log.lines(most=None))

    return call
