# PyInstaller's recipe for the application. scripts/build_application.py runs it.
# PyInstaller provides Analysis, EXE and the other names that are not imported.

import shutil
import sys
from pathlib import Path

import replay

sys.path.append(SPECPATH)
import icon
import notices

package = Path(replay.__file__).parent
files = [
    path.relative_to(package.parent)
    for path in package.rglob("*")
    if path.is_file() and path.suffix != ".pyc"
]
# Replay imports some modules by name when they are first used, which PyInstaller cannot see.
modules = [
    ".".join(file.with_suffix("").parts).removesuffix(".__init__")
    for file in files
    if file.suffix == ".py" and "runners" not in file.parts
]
found = Analysis(
    [str(Path(SPECPATH, "start.py"))],
    hiddenimports=[*modules, "loky.backend.popen_loky_posix"],
    # The sources go in too: an experiment's folder gets copies of some.
    datas=[(str(package.parent / file), str(file.parent)) for file in files],
    excludes=["tkinter", "readline", "setuptools", "pytest", "PySide6.QtNetwork"],
)
# Arrow's headers and test data, and Qt's translations, are never read.
found.datas = [
    entry
    for entry in found.datas
    if not {"include", "tests", "translations"} & set(Path(entry[0]).parts)
]
# This is part of Linux's C library, and works only with the computer's own version of the rest.
found.binaries = [entry for entry in found.binaries if entry[0] != "libmvec.so.1"]

picture, licences = Path(workpath, "replay.png"), Path(workpath, "Licences")
icon.save(picture)
everything = [*found.scripts, *found.pure, *found.binaries, *found.datas]
notices.write(licences, [source for _, source, _ in everything if source])

archive = PYZ(found.pure)


def program(name, console):
    return EXE(
        archive, found.scripts, exclude_binaries=True, name=name, console=console, icon=str(picture)
    )


programs = [program("replay" if sys.platform == "linux" else "Replay", console=False)]
if sys.platform == "win32":  # where a program has either a console or none
    programs.append(program("replay-command", console=True))
folder = COLLECT(*programs, found.binaries, found.datas, name="Replay")
shutil.copytree(licences, Path(DISTPATH, "Replay", "Licences"))
if sys.platform == "linux":  # where a program holds no icon
    shutil.copy(picture, Path(DISTPATH, "Replay"))
if sys.platform == "darwin":
    BUNDLE(
        folder,
        Tree(str(licences), prefix="Licences"),
        name="Replay.app",
        icon=str(picture),
        version=replay.__version__,
    )
