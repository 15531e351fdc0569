"""Working through a long input in batches, on all cores, in order and in flat memory."""

import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from semtag.document import Document
from semtag.errors import SemtagError

Batch = TypeVar("Batch", bound=list[Any])
Result = TypeVar("Result")

DOCUMENT_COST = 200  # in characters: what even an empty document takes
SMALL_JOB_SECONDS = 0.3

_work: Callable[[Any], Any]  # set in each worker


def batched(
    documents: Iterable[Document], characters: int, is_idle: Callable[[], bool] = lambda: False
) -> Iterator[list[Document]]:
    """Batches of about so many characters. When the input is idle: what there is, and an empty batch."""
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += document.characters + DOCUMENT_COST
        idle = is_idle()
        if idle or size >= characters:
            yield batch
            batch, size = [], 0
        if idle:
            yield []
    if batch:
        yield batch


def mapped(work: Callable[[Batch], Result], batches: Iterable[Batch], jobs: int | None) -> Iterator[Result]:
    """`map`, on several processes once the job has proved large. An empty batch waits for all before it."""
    jobs = (jobs or cores()) if hasattr(os, "fork") else 1
    batches, spent = filter(None, (remaining := iter(batches))), 0.0
    for number, batch in enumerate(batches):
        started = time.perf_counter()
        result = work(batch)
        spent += (time.perf_counter() - started) * (number > 0)  # the first one loads the kernels
        yield result
        if jobs > 1 and spent > SMALL_JOB_SECONDS:
            yield from _in_processes(work, remaining, jobs)
            return


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_processes(work: Callable[[Batch], Result], batches: Iterator[Batch], jobs: int) -> Iterator[Result]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    # Forked workers share the loaded model, so all use the same version of it and none waits to load it.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _start_worker, (work,))
    pending: deque[Future[Result]] = deque()
    try:
        for batch in batches:
            if batch:
                pending.append(pool.submit(_run, batch))
            while len(pending) > (2 * jobs if batch else 0):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor as error:
        raise SemtagError(
            "a worker process was killed, perhaps for lack of memory: try fewer --jobs"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    import multiprocessing
    import threading

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    threading.Thread(target=end_with_parent, daemon=True).start()


def _run(batch: Any) -> Any:
    return _work(batch)
