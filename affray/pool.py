"""Runs a numbered task many times, here or in worker processes, and yields the results in order."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")

CHUNK = 50

_task: Callable[[int], Any]


def _hire(task: Callable[[int], Any]) -> None:
    global _task
    _task = task
    # Ctrl-C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _run_chunk(indices: range) -> list[Any]:
    return [_task(index) for index in indices]


def results(task: Callable[[int], T], count: int, workers: int, chunk: int = CHUNK) -> Iterator[T]:
    """`task(0)`, `task(1)` and so on. With several workers, the task must pickle."""
    if workers == 1:
        yield from map(task, range(count))
        return
    size = max(1, min(chunk, count // workers))
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _hire, (task,))
    waiting: deque[Future[list[T]]] = deque()
    try:
        for start in range(0, count, size):
            waiting.append(pool.submit(_run_chunk, range(start, min(start + size, count))))
            if len(waiting) > 3 * workers:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
