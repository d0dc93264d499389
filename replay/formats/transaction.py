"""Changing several files of a folder together, or not at all.

The new files are written in a hidden scratch folder. Then every old file moves out to it, a mark
is set, and the new files move in, so that old and new never stand side by side. An error undoes
the moves. After a kill, `recover` reads the mark: with it the new files move in, and without it
the old ones move back. It only ever fills empty places.
"""

import contextlib
import errno
import os
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from replay.errors import InputError

_SCRATCH = ".replay-new-"
_FOLDER_LOCK = ".replay-moving.lock"
# Inside a scratch folder. The first three are laid out like the folder that is being changed.
_NEW, _OLD, _KEPT, _MARK, _IN_USE = "new", "old", "kept", "moving-in", "lock"
_NO_LOCKS = errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS, errno.EINVAL
_LONGEST_WAIT = 60  # seconds, for another program to move its files
# Seconds between tries. On Windows, virus scanners and sync clients hold new files for a moment.
_PAUSES = (0.02, 0.1, 0.4) if sys.platform == "win32" else ()

# Called just before the first move. Raising from it is the last chance to cancel.
before_commit: ContextVar[Callable[[], None]] = ContextVar("before_commit", default=lambda: None)
_moving = ContextVar("moving", default=False)  # this thread holds a folder's lock


class Outgoing(NamedTuple):
    """Files that leave the folder besides those that new files replace, relative to the folder."""

    deleted: Collection[Path] = ()
    kept: Collection[Path] = ()  # these move to replaced/


# Is given the new files' relative paths, while no other Replay can change the folder.
Plan = Callable[[list[Path], Path], Outgoing]


@contextlib.contextmanager
def all_or_none(folder: Path, plan: Plan = lambda *_: Outgoing()) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` only if the block ends without an error.

    `plan(names, scratch)` may refuse by raising, or add files to the scratch folder.
    """
    missing = _missing_folders(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _scratch(folder) as scratch:
            yield scratch / _NEW
            with _alone_in(folder):
                _recover(folder)
                _commit(folder, scratch, plan(_files(scratch / _NEW), scratch / _NEW))
    except OSError as error:
        raise InputError(_explain(folder, error)) from error
    finally:
        _remove_if_empty(missing)


def recover(folder: Path) -> None:
    """Finishes or undoes whatever a killed program was writing in the folder."""
    # Whoever moves files has seen to this, and would wait here on their own lock.
    if _moving.get() or not (found := _scratches(folder)):
        return
    try:
        with _alone_in(folder):
            _recover(folder)
    except OSError as error:
        if any(map(_is_half_done, found)):
            raise InputError(
                f"{folder}: Replay was stopped while it saved here, and cannot finish "
                f"({error.strerror or error}). Close the folder's files in other programs, check "
                "that you may write to it, and try again."
            ) from error


def _commit(folder: Path, scratch: Path, outgoing: Outgoing) -> None:
    names = _files(scratch / _NEW)
    if taken := [name for name in names if (folder / name).is_dir()]:
        raise InputError(f"{folder / taken[0]}: this is a folder. Choose another name.")
    replaced = [name for name in names if os.path.lexists(folder / name)]
    leaving = dict.fromkeys([*replaced, *outgoing.deleted], _OLD)
    leaving |= dict.fromkeys(outgoing.kept, _KEPT)
    if leaving:
        for name in names:  # a power cut must not leave empty files in place of the old ones
            with (scratch / _NEW / name).open("r+b") as file:
                os.fsync(file.fileno())
    for name in replaced:
        with contextlib.suppress(OSError):  # some drives have no permissions
            shutil.copymode(folder / name, scratch / _NEW / name)
    before_commit.get()()
    if len(names) == 1 and leaving in ({}, {names[0]: _OLD}) and not names[0].parent.name:
        _rename(scratch / _NEW / names[0], folder / names[0])
        return
    out = [(folder / name, scratch / home / name) for name, home in leaving.items()]
    incoming = [(scratch / _NEW / name, folder / name) for name in names]
    incoming += [(scratch / _KEPT, free_for_replaced(folder))] if outgoing.kept else []
    homes = {home for name in names for home in _missing_folders((folder / name).parent)}
    try:
        _move_all(out)
        (scratch / _MARK).touch()
        _move_all(incoming)
    except BaseException:
        # If this fails too, the scratch folder stays, and `recover` makes the folder whole.
        _move_back(incoming if (scratch / _MARK).exists() else [])
        (scratch / _MARK).unlink(missing_ok=True)
        _move_back(out)
        _remove_if_empty(homes)
        raise
    _remove_if_empty({folder / home for name in outgoing.deleted for home in name.parents[:-1]})


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    for source, target in moves:
        target.parent.mkdir(parents=True, exist_ok=True)
        _rename(source, target)


def _move_back(moves: list[tuple[Path, Path]]) -> None:
    for source, target in reversed(moves):
        if os.path.lexists(target) and not os.path.lexists(source):
            _rename(target, source)


def _rename(source: Path, target: Path) -> None:
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def _recover(folder: Path) -> None:
    for scratch in _scratches(folder):
        try:
            with _lock(scratch / _IN_USE, wait=0):
                pass
        except (TimeoutError, PermissionError):
            if not _is_half_done(scratch):
                continue  # its program is still writing, or it is another user's
        for home in (_NEW,) if (scratch / _MARK).exists() else (_OLD, _KEPT):
            free = [name for name in _files(scratch / home) if not os.path.lexists(folder / name)]
            if astray := [name for name in free if leaves_by_a_link(folder, name)]:
                raise InputError(
                    f"{scratch}: this is left from a save that was cut short, and would put "
                    f"{astray[0]} outside the folder, through a link. Move its files where they "
                    "belong, or delete it."
                )
            _move_all([(scratch / home / name, folder / name) for name in free])
        if _files(scratch / _KEPT):
            _rename(scratch / _KEPT, free_for_replaced(folder))
        _delete(scratch)


def leaves_by_a_link(folder: Path, name: Path) -> bool:
    """Whether a file of this relative name would lie outside the folder."""
    return not (folder / name).parent.resolve().is_relative_to(folder.resolve())


def _is_half_done(scratch: Path) -> bool:
    waiting = (_NEW, _KEPT) if (scratch / _MARK).exists() else (_OLD, _KEPT)
    return any(_files(scratch / home) for home in waiting)


@contextlib.contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    # Not tempfile's: on Windows, files made in its folders stay private when they move out.
    scratch = folder / f"{_SCRATCH}{secrets.token_hex(4)}"
    in_use = contextlib.ExitStack()
    try:
        with _alone_in(folder):
            _recover(folder)
            (scratch / _NEW).mkdir(parents=True)
            in_use.enter_context(_lock(scratch / _IN_USE, wait=0))
        yield scratch
    finally:
        with contextlib.ExitStack() as alone:
            with contextlib.suppress(OSError):  # a full disk may have no room for the lock
                alone.enter_context(_alone_in(folder))
            in_use.close()
            if not _is_half_done(scratch):
                _delete(scratch)


def _delete(scratch: Path) -> None:
    """The old files go first: without the mark, they would be moved back."""
    with contextlib.suppress(OSError):  # the next `recover` tries again
        for home in (scratch / _OLD, scratch):
            for path in (home / name for name in _files(home)):
                if sys.platform == "win32":  # which deletes no read-only file
                    path.chmod(stat.S_IWRITE)
                path.unlink()
        shutil.rmtree(scratch)


@contextlib.contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Held while files move, so that two programs never do that at once."""
    with _lock(folder / _FOLDER_LOCK, _LONGEST_WAIT):
        token = _moving.set(True)
        try:
            yield
        finally:
            _moving.reset(token)
            with contextlib.suppress(OSError):  # on Windows, releasing the lock deletes it
                (folder / _FOLDER_LOCK).unlink()


@contextlib.contextmanager
def _lock(path: Path, wait: float) -> Iterator[None]:
    """The system releases it when its program ends, however that happens.

    Some shared drives have no such locks. There a file stands for one, until its program ends.
    """
    from filelock import FileLock, SoftFileLock  # slow to load

    with contextlib.ExitStack() as held:
        try:
            held.enter_context(FileLock(path, timeout=wait))
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
            held.enter_context(SoftFileLock(f"{path}-file", timeout=wait))
        yield


def _scratches(folder: Path) -> list[Path]:
    return sorted(filter(_is_real_folder, folder.glob(f"{_SCRATCH}*")))


def _files(folder: Path) -> list[Path]:
    """Relative to the folder. Links are not followed, as a study may come from anyone."""
    tree = os.walk(folder) if _is_real_folder(folder) else ()
    return sorted(Path(home, name).relative_to(folder) for home, _, names in tree for name in names)


def _is_real_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def free_for_replaced(folder: Path) -> Path:
    names = ("replaced" if n == 1 else f"replaced-{n}" for n in count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))


def _missing_folders(folder: Path) -> list[Path]:
    return list(takewhile(lambda path: not os.path.lexists(path), (folder, *folder.parents)))


def _remove_if_empty(folders: Collection[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with contextlib.suppress(OSError):
            folder.rmdir()


def _explain(folder: Path, error: OSError) -> str:
    reason = error.strerror or error
    if isinstance(error, TimeoutError):
        return f"{folder}: another Replay is saving there. Try again when it has finished."
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"{folder}: cannot write there ({reason}). Make room, or choose another folder."
    ends = [Path(name) for name in (error.filename, error.filename2) if isinstance(name, str)]
    theirs = [path for path in ends if ".replay-" not in str(path) and os.path.isfile(path)]  # noqa: PTH113 - Path's raises
    if theirs and isinstance(error, PermissionError):
        return (
            f"{theirs[0]}: this file is open in another program, or protected. Close it, and try "
            "again. Nothing was changed."
        )
    return f"{folder}: cannot write there ({reason}). Choose another folder."
