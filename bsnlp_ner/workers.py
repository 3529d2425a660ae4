"""Where the stages run: in this process, in several, or on a dask cluster."""

import atexit
import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from bsnlp_ner.errors import InputError
from bsnlp_ner.stages import Setup, Stages, load_stages

_CONNECT_SECONDS = 10
_NO_WORKER_SECONDS = 60
_stages_for = lru_cache(maxsize=2)(load_stages)
_loading = threading.Lock()


@dataclass(frozen=True, slots=True)
class Workers:
    stages: Stages
    submit: Callable[..., Callable[[], Any]] | None = None  # gives what waits for the result
    count: int = 1

    def map[Call: tuple[Any, ...], Result](
        self, method: Callable[..., Result], calls: Iterable[Call]
    ) -> Iterator[tuple[Call, Result]]:
        """Each call and `method(stages, *call)`, in order, with only a few under way at a time."""
        if self.submit is None:
            yield from ((call, method(self.stages, *call)) for call in calls)
            return
        waiting = deque[tuple[Call, Callable[[], Result]]]()
        for call in calls:
            waiting.append((call, self.submit(_Task(self.stages.setup, method, call))))
            if len(waiting) > 2 * self.count + 1:
                done, result = waiting.popleft()
                yield done, result()
        yield from ((done, result()) for done, result in waiting)


@dataclass(frozen=True, slots=True)
class _Task:
    setup: Setup
    method: Callable[..., Any]
    call: tuple[Any, ...]

    def __call__(self) -> Any:
        # A dask worker may have several threads, and the stages' caches serve one at a time.
        with _loading:
            return self.method(_stages_for(self.setup), *self.call)


@contextmanager
def processes(stages: Stages, count: int) -> Iterator[Workers]:
    if count == 1:
        yield Workers(stages)
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(count, get_context("spawn"), initializer=_serve_parent)
    try:
        yield Workers(stages, lambda task: pool.submit(task).result, count)
    except BrokenExecutor:
        raise InputError(
            "a worker process ended early: out of memory, killed, or started from a script "
            "without `if __name__ == '__main__':`; try one job"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def collect_rarely() -> None:
    """For a process of our own: tagging makes many small objects and next to no cycles."""
    gc.set_threshold(2_000_000)
    atexit.register(gc.freeze)


def _serve_parent() -> None:
    """Ctrl-C is the parent's to handle, and when it is killed its workers go too."""
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def cluster(stages: Stages, address: str) -> Iterator[Workers]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs dask: install bsnlp-ner with its extra [dask]"
        ) from None
    from concurrent.futures import CancelledError

    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError, ValueError:
        raise InputError(f"{address}: no dask scheduler answers there") from None

    def await_worker() -> None:
        try:
            client.wait_for_workers(1, timeout=_NO_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"{address}: the scheduler has no workers") from None

    def submit(task: _Task) -> Callable[[], Any]:
        future = client.submit(task, pure=False)

        def result() -> Any:
            while True:
                try:
                    return future.result(timeout=5)
                except TimeoutError:
                    await_worker()

        return result

    with client:
        try:
            await_worker()
            client.run(_Task(stages.setup, Stages.__repr__, ()))  # each checks its models
            yield Workers(stages, submit, len(client.nthreads()))
        except ModuleNotFoundError as error:
            raise InputError(f"{address}: a worker lacks {error.name}; install it there") from None
        except CancelledError, dask.KilledWorker, dask.comm.CommClosedError:
            raise InputError(f"{address}: the scheduler or its workers went away") from None
