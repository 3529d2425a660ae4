"""Progress on standard error, when that is a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count


def progress[Item](items: Iterable[Item], label: str, total: Callable[[], int]) -> Iterable[Item]:
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, label, total(), leave=False, unit=" files")


def say(message: object) -> None:
    """A line that does not run into a progress bar."""
    print("\r\x1b[K" * sys.stderr.isatty(), message, sep="", file=sys.stderr, flush=True)


@contextmanager
def steps(label: str, total: int) -> Iterator[Callable[[], object]]:
    """A bar for long work or, in a log, a line at every tenth of it."""
    if sys.stderr.isatty():
        from tqdm import tqdm

        with tqdm(desc=label, total=total, leave=False) as bar:
            yield bar.update
        return
    done = count(1)

    def step() -> None:
        if (now := next(done)) % max(total // 10, 1) == 0:
            say(f"{label}: {now}/{total}")

    yield step
