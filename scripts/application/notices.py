"""The licences that go with the application, gathered from what was built into it."""

import platform
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

_TEXTS = Path(__file__).parent / "licences"
_NOTICE = re.compile(r"licen[cs]e|copying|notice|sbom|^OFL", re.IGNORECASE)


def write(folder: Path, bundled: Iterable[str]) -> None:
    """Fills `folder` with the licences and versions of the files at the `bundled` paths."""
    paths = {Path(path) for path in bundled}
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(_TEXTS, folder)
    versions = [_python(folder), *_python_packages(folder, paths), *_system_packages(folder, paths)]
    (folder / "VERSIONS.txt").write_text("\n".join(versions) + "\n", "utf-8")


def _python(folder: Path) -> str:
    """Copies Python's licence, and returns its name and version."""
    homes = [Path(sysconfig.get_path("stdlib")), Path(sysconfig.get_config_var("installed_base"))]
    found = [path for home in homes for path in home.glob("LICENSE*.txt")]
    if not found:
        raise SystemExit("This Python has no LICENSE.txt. Build with one from python.org.")
    _copy(found[0], folder / "Python" / "LICENSE.txt")
    return f"Python {platform.python_version()}"


def _python_packages(folder: Path, bundled: set[Path]) -> list[str]:
    """Copies the notices of packages with a bundled file, and returns their names and versions."""
    versions = set()
    for package in metadata.distributions():
        files = {file: Path(str(file.locate())) for file in package.files or ()}
        if not bundled.isdisjoint(files.values()):
            versions.add(f"{package.name} {package.version}")
            for file, path in files.items():
                if any(map(_NOTICE.search, file.parts)) and path.suffix not in (".py", ".pyc"):
                    _copy(path, folder.joinpath(package.name, *file.parts[1:]))
    return sorted(versions, key=str.lower)


def _system_packages(folder: Path, bundled: set[Path]) -> list[str]:
    """Copies the notices of libraries taken from Linux, and returns their names and versions."""
    if platform.system() != "Linux":
        return []
    if not shutil.which("dpkg-query"):
        raise SystemExit("Build on Debian or Ubuntu, where the libraries' licences can be found.")
    libraries = [path for path in bundled if path.match("*.so*") and _is_systems(path)]
    owners = _dpkg("--search", *(f"*/{path.parent.name}/{path.name}" for path in libraries))
    packages = sorted({line.partition(": ")[0] for line in owners})
    for name in (package.partition(":")[0] for package in packages):
        _copy(Path("/usr/share/doc", name, "copyright"), folder / "system" / f"{name}.txt")
    return _dpkg("--show", "--showformat=${Package} ${Version}\n", *packages)


def _is_systems(library: Path) -> bool:
    return library.is_relative_to("/lib") or library.is_relative_to("/usr/lib")


def _dpkg(*words: str) -> list[str]:
    return subprocess.check_output(["dpkg-query", *words], text=True).splitlines()


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
