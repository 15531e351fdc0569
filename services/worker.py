"""An agent at work. Nothing is lost because every batch takes these steps in this order:

1. An agent that stores its own positions drops what does not continue from them, and is rewound to them.
2. The agent processes the records.
3. Its messages are published, and Kafka confirms each.
4. It stores its results and its positions in one step.
5. The offsets are committed, about once a second.

After a failure at any step the batch is read again.
"""

import asyncio
import contextlib
import faulthandler
import logging
import os
import signal
import threading
import time
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor

import redis

from semtag.counts.store import Conflict
from semtag.errors import DocumentError, ModelError, SemtagError

from .agent import Agent
from .attempts import SUSPECT_RECORDS, Attempts
from .kafka import KafkaUnavailable, Message, Publisher, Record
from .kafka.cluster import Cluster
from .kafka.faust_app import BatchApp
from .kafka.reader import Batch
from .offsets import Offsets
from .progress import Progress

BATCH_SECONDS = 0.5
MAX_BATCH_RECORDS = SUSPECT_RECORDS // 2
STOP_SECONDS = 15
_HAND_OVER_SECONDS = 30
_LONGEST_PAUSE = 3.0

# No document is to blame for these, so the agent waits until they pass.
OUTAGES = (KafkaUnavailable, ModelError, redis.RedisError)

log = logging.getLogger(__name__)


async def work(agent: Agent) -> None:
    async with Cluster(agent.settings) as cluster, Publisher(agent.settings, agent.outputs) as publisher:
        await Worker(agent, cluster, publisher).run()


class Worker:
    def __init__(self, agent: Agent, cluster: Cluster, publisher: Publisher) -> None:
        self.agent = agent
        self.cluster = cluster
        self.publisher = publisher
        self.group = agent.settings.group(agent.name)
        self.app = BatchApp(agent.settings, self.group, agent.topics, self._next_batch, self._handle)
        self.app.on_partitions_revoked.connect(self._hand_over)
        self.offsets = Offsets(agent, self.app, cluster)
        self.progress = Progress(agent, cluster)
        self._attempts = Attempts(self.app, cluster, self.group)
        self._assignment = 0
        self._limit = 1
        self._pause = 0.0
        self._thread = ThreadPoolExecutor(1)  # always the same, so that it reuses its memory
        self._busy = asyncio.Lock()
        self._ended: asyncio.Future[None] = asyncio.Future()

    async def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self._end)
        await self.offsets.start()
        jobs = [
            asyncio.create_task(job)
            for job in (self._run_app(), self.progress.watch(), self.agent.alongside())
        ]
        for job in jobs:
            job.add_done_callback(self._end_if_failed)
        try:
            await self._ended
        finally:
            await self._hand_over()
            await self.app.stop()
            for job in jobs:
                job.cancel()
            await asyncio.gather(*jobs, return_exceptions=True)
        log.info("stopped")

    async def _run_app(self) -> None:
        await self.app.start()
        await self.app.wait_until_stopped()
        raise SemtagError(f"the {self.agent.name}'s consumer failed: {self.app.crash_reason!r}")

    def _end_if_failed(self, job: asyncio.Task[None]) -> None:
        if not job.cancelled() and job.exception():
            self._end(job.exception())

    def _end(self, error: BaseException | None = None) -> None:
        if self._ended.done():
            return
        if error:
            self._ended.set_exception(error)
        else:
            self._ended.set_result(None)
        # A server that is away must not hold up the exit: whatever is uncommitted will be read again.
        last_resort = threading.Timer(STOP_SECONDS, _exit_now, [error])
        last_resort.daemon = True
        last_resort.start()

    async def _hand_over(self, *_: object, **__: object) -> None:
        """Finish and commit the batch in hand, which spares the partitions' next owner from repeating it."""
        with contextlib.suppress(TimeoutError, KafkaUnavailable):
            async with asyncio.timeout(_HAND_OVER_SECONDS), self._busy:
                await self.offsets.commit()

    async def _next_batch(self) -> Batch:
        while not self._ended.done():
            self.agent.monitor.beat()
            await asyncio.sleep(self._pause)
            try:
                return await self.app.read(self._limit, self.agent.linger)
            except KafkaUnavailable as error:
                self._wait_out(error)
            except Exception as error:  # Faust would restart the agent, and lose its place
                self._end(error)
        return await asyncio.Future()  # no more batches: wait here to be cancelled

    async def _handle(self, batch: Batch) -> None:
        async with self._busy:
            if self._ended.done():
                return
            try:
                async with self._rewinding_on_failure(batch):
                    await self._take_steps(batch)
                if self.offsets.commit_is_due:
                    await self.offsets.commit()
            except Conflict:
                pass  # another trainer was quicker with a partition or a text
            except OUTAGES as error:
                self._wait_out(error)
            except Exception as error:
                self._end(error)
            else:
                self._pause = 0.0
                self.agent.monitor.outage(None)

    @contextlib.asynccontextmanager
    async def _rewinding_on_failure(self, batch: Batch) -> AsyncIterator[None]:
        try:
            yield
        except OUTAGES:
            await self.app.seek(batch.firsts)
            raise

    def _wait_out(self, error: Exception) -> None:
        self.agent.monitor.outage(error)
        self._pause = min(_LONGEST_PAUSE, 2 * self._pause or 0.25)
        self._limit = 1

    async def _take_steps(self, batch: Batch) -> None:
        if batch.assignment != self._assignment:
            self._assignment = batch.assignment
            self.offsets.reassigned()
            self._attempts = Attempts(self.app, self.cluster, self.group)
            log.info("consuming", extra={"partitions": len(batch.starts)})
            self.agent.monitor.ready()
        batch = await self.offsets.align(batch)
        await self.progress.report_losses(batch)
        if await self._attempts.are_suspect(batch) or not await self._try_together(batch):
            for single in batch.singly():
                await self._deliver(single, await self._try_alone(single.records[0]))
                if self._ended.done():
                    return

    async def _try_together(self, batch: Batch) -> bool:
        try:
            messages = await self._process(batch.records) if batch.records else []
        except OUTAGES:
            raise
        except Exception:
            return False
        await self._deliver(batch, messages)
        return True

    async def _try_alone(self, record: Record) -> list[Message]:
        if not await self._attempts.begin(record):
            return [self.agent.reject(record, DocumentError("workers died or hung on this record", "crash"))]
        try:
            return await self._process([record])
        except OUTAGES:
            raise
        except Exception as error:
            log.exception("a record crashed the %s", self.agent.name, extra={"origin": record.origin})
            return [self.agent.reject(record, DocumentError(f"{type(error).__name__}: {error}", "crash"))]
        finally:
            await self._attempts.survived(record)

    async def _process(self, records: list[Record]) -> list[Message]:
        self.agent.monitor.beat()
        started = time.monotonic()
        with _dying_after(2 * self.agent.settings.stuck_seconds):
            messages = await asyncio.wrap_future(self._thread.submit(self.agent.process, records))
        fitting = int(len(records) * BATCH_SECONDS / (time.monotonic() - started))
        self._limit = max(1, min(fitting, 4 * self._limit, MAX_BATCH_RECORDS))
        return messages

    async def _deliver(self, batch: Batch, messages: list[Message]) -> None:
        await self.publisher.publish(messages)
        await self.offsets.advance(batch)
        self.progress.finished(batch.records)


def _exit_now(error: BaseException | None) -> None:
    if isinstance(error, SemtagError):
        log.error("%s", error)
    elif error:
        log.error("ending after an unexpected error", exc_info=error)
    os._exit(1 if error else 0)


@contextlib.contextmanager
def _dying_after(seconds: float) -> Iterator[None]:
    """Compiled code cannot be interrupted, so a hang ends the process and counts as a death."""
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
