"""Files and folders that appear whole or not at all: made out of sight, then renamed."""

import errno
import os
import shutil
import signal
import sys
import tempfile
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bsnlp_ner.errors import InputError

_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def whole_file(
    path: Path | str, verify: Callable[[Path], object] | None = None
) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` if the body ends well and `verify` does not raise."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path}: a folder, where the output is one file")
    if path.exists() and not path.is_file():  # /dev/null or a pipe, which must stay what it is
        with path.open("wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    with _workshop(target, path) as workshop:
        draft = workshop / target.name
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if verify:
            verify(draft)
        with _undisturbed():
            if target.exists():
                shutil.copymode(target, draft)
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(target)


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """An empty folder whose files join those of `path` if the body ends well."""
    if path.exists() and not path.is_dir():
        raise InputError(f"{path}: a file, where the output is a folder")
    target = Path(os.path.realpath(path))
    with _workshop(target, path) as workshop:
        draft = workshop / "draft"
        draft.mkdir()
        yield draft
        moves = list(_moves(str(draft), str(target))) if target.exists() else [(draft, target)]
        with _undisturbed():
            target.parent.mkdir(parents=True, exist_ok=True)
            for old, new in moves:
                os.replace(old, new)  # noqa: PTH105 (a Path per file is slow)


def _moves(draft: str, target: str) -> Iterator[tuple[str | Path, str | Path]]:
    """The renames that merge two folders. What would stop one is found before the first."""
    if not os.access(target, os.W_OK):
        raise InputError(f"{target}: {os.strerror(errno.EACCES)}")
    present = {entry.name: entry for entry in os.scandir(target)}
    # Folders first, so that a report's index never leads to a page that is yet to come.
    for entry in sorted(os.scandir(draft), key=lambda entry: entry.is_file()):
        other = present.get(entry.name)
        if other and other.is_dir() != entry.is_dir():
            raise InputError(f"{other.path}: in the way of the output; move it")
        if other and other.is_dir():
            yield from _moves(entry.path, other.path)
        else:
            yield entry.path, f"{target}{os.sep}{entry.name}"


@contextmanager
def _workshop(target: Path, shown: Path) -> Iterator[Path]:
    """A hidden folder on the target's file system, gone afterwards whatever happens."""
    home = next(folder for folder in (target, *target.parents) if folder.exists())
    if not os.access(home, os.W_OK):
        raise InputError(f"{shown}: {os.strerror(errno.EACCES)}")
    if home == target and not home.is_dir():
        home = home.parent
    prefix = f".bsnlp-ner-{zlib.crc32(os.fsencode(target)):08x}-"
    owner = os.getpid()

    def stop(number: int, frame: object) -> None:
        if os.getpid() == owner:
            sys.exit(128 + number)
        signal.signal(number, signal.SIG_DFL)  # a forked worker has nothing to clear away
        signal.raise_signal(number)

    def remove(folder: Path) -> None:
        with _undisturbed():
            shutil.rmtree(folder, ignore_errors=True)

    with ExitStack() as stack:
        # `nohup` and a program that handles these signals itself keep their way.
        unhandled = [number for number in _STOPS if signal.getsignal(number) == signal.SIG_DFL]
        stack.enter_context(_handled(unhandled, stop))
        try:
            with _undisturbed():
                workshop = Path(tempfile.mkdtemp(prefix=prefix, dir=home))
                stack.callback(remove, workshop)
        except OSError as error:
            raise InputError(f"{shown}: {error.strerror}") from None
        # What a killed run left for the same target is cleared; a live run holds its lock.
        for folder in (workshop, *home.glob(f"{prefix}*")):
            if _lock(folder, stack) and folder != workshop:
                remove(folder)
        try:
            yield workshop
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise OSError(error.errno, error.strerror, str(shown)) from None
            raise


def _lock(folder: Path, stack: ExitStack) -> bool:
    with suppress(ImportError, OSError):  # Windows has no such locks
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        stack.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


@contextmanager
def _handled(numbers: list[int], handler: Callable[[int, object], object]) -> Iterator[None]:
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in numbers:
                if signal.getsignal(number) is not None:  # else set outside Python, for good
                    stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Ctrl-C and `kill` wait for the body."""
    caught: list[int] = []
    try:
        with _handled([signal.SIGINT, *_STOPS], lambda number, frame: caught.append(number)):
            yield
    finally:
        for number in caught[:1]:
            signal.raise_signal(number)
