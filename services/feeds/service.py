"""The process: a task for each feed, so that none can hold up another."""

import asyncio
import contextlib
import logging
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from prometheus_client import Counter, Gauge
from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis

from semtag.document import Document

from ..documents import message_of
from ..kafka import KafkaUnavailable, Message, Publisher
from ..monitor import Monitor
from ..rejection import describe_feed_rejection
from ..settings import Settings
from .poller import Poller, Unusable
from .subscriptions import FeedSettings, Subscription, read_subscriptions

STAGGER_SECONDS = 0.05
RETRY_SECONDS = 5.0
SPARE_THREADS = 4

log = logging.getLogger(__name__)


def serve(settings: Settings) -> None:
    options = FeedSettings.from_environment()
    subscriptions = read_subscriptions(options.feeds)
    with Monitor(settings, "feeds") as monitor:
        asyncio.run(FeedService(settings, options, monitor).work(subscriptions))


class FeedService:
    def __init__(self, settings: Settings, options: FeedSettings, monitor: Monitor) -> None:
        self._settings = settings
        self._options = options
        self._monitor = monitor
        self._publisher = Publisher(settings, [settings.documents_topic, settings.rejected_topic])
        self._published = Counter("semtag_documents", "Items published", registry=monitor.registry)
        self._rejected = Counter("semtag_rejected", "Items rejected", ["reason"], registry=monitor.registry)
        self._failures = Gauge(
            "semtag_feed_failures", "Failures in a row", ["feed"], registry=monitor.registry
        )

    async def work(self, subscriptions: list[Subscription]) -> None:
        """Until SIGTERM or Ctrl-C."""
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        # Names are looked up in these threads: with the usual few, some dead ones would hold up all feeds.
        asyncio.get_running_loop().set_default_executor(
            ThreadPoolExecutor(len(subscriptions) + SPARE_THREADS)
        )
        pool = BlockingConnectionPool.from_url(self._settings.redis_url, max_connections=8, socket_timeout=10)
        prefix = f"semtag:feeds:{self._settings.group_prefix}"
        async with Redis.from_pool(pool) as redis, self._publisher, asyncio.TaskGroup() as group:
            pollers = [Poller(each, self._options, redis, prefix, self._publish) for each in subscriptions]
            tasks = [
                group.create_task(self._follow(each, n * STAGGER_SECONDS)) for n, each in enumerate(pollers)
            ]
            self._monitor.ready()
            while not stop.is_set():
                self._monitor.beat()
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(stop.wait(), 1)
            for task in tasks:
                task.cancel()

    async def _follow(self, poller: Poller, wait: float) -> None:
        name = poller.subscription.name
        while True:
            await asyncio.sleep(wait)
            wait = max(RETRY_SECONDS, min(self._options.feed_seconds, 60))
            try:
                state = await poller.poll_if_due()
            except (RedisError, KafkaUnavailable) as error:
                self._monitor.outage(error)
            except Exception:
                log.exception("a feed could not be handled", extra={"feed": name})
                wait = max(wait, self._options.feed_seconds)
            else:
                self._monitor.outage(None)
                self._failures.labels(name).set(state.failures)
                wait = state.due - time.time()

    async def _publish(self, items: list[Document | Unusable]) -> None:
        await self._publisher.publish([self._message(item) for item in items])
        for item in items:
            if isinstance(item, Document):
                self._published.inc()
            else:
                reason = item.error.reason
                self._rejected.labels(reason).inc()
                log.warning(
                    "rejected an item", extra={"reason": reason, "feed": item.feed, "line": item.line}
                )

    def _message(self, item: Document | Unusable) -> Message:
        if isinstance(item, Document):
            return message_of(item, self._settings.documents_topic)
        return Message(self._settings.rejected_topic, item.feed.encode(), describe_feed_rejection(*item))
