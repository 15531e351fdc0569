"""One feed: what has been published from it, and when to ask again."""

import asyncio
import logging
import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass, field, replace
from itertools import chain, repeat
from typing import NamedTuple

import orjson
from redis.asyncio import Redis

from semtag.document import Document
from semtag.errors import DocumentError
from semtag.formats.feed import ITEM, parse_feed, short_hash

from .fetch import FeedError, fetch
from .subscriptions import FeedSettings, Subscription

MAX_BACK_OFF_SECONDS = 6 * 3600
MAX_RETRY_AFTER_SECONDS = 7 * 86400
FORGET_FEED_SECONDS = 90 * 86400  # once it is no longer polled
PAST_ITEMS = 2000  # remembered after they have left the feed, in case they come back
ITEM_END = re.compile(rb"</(?:item|entry)\s*>")

log = logging.getLogger(__name__)


class Unusable(NamedTuple):
    feed: str
    line: int
    error: DocumentError


@dataclass
class State:
    due: float = 0.0
    failures: int = 0
    error: str | None = None
    lang: str | None = None
    conditions: dict[str, str] = field(default_factory=dict)
    items: dict[str, tuple[str, int]] = field(default_factory=dict)  # id hash: content hash, revision


class Poller:
    def __init__(
        self,
        subscription: Subscription,
        options: FeedSettings,
        redis: Redis,
        prefix: str,
        publish: Callable[[list[Document | Unusable]], Awaitable[None]],
    ) -> None:
        self.subscription = subscription
        self._options = options
        self._redis = redis
        self._key = f"{prefix}:{short_hash(subscription.address)}"
        self._publish = publish

    async def poll_if_due(self) -> State:
        """The state is saved only after Kafka has the items: a crash repeats some, and loses none."""
        saved = await self._redis.get(self._key)
        state = State(**orjson.loads(saved)) if saved else State()
        if state.due > time.time():
            return state
        wait = self._options.feed_seconds
        try:
            await self._poll(state)
            state.failures, state.error = 0, None
        except (FeedError, DocumentError) as error:
            state.failures, state.error = state.failures + 1, str(error)
            back_off = min(wait * 2 ** min(state.failures, 20), MAX_BACK_OFF_SECONDS)
            wait = max(wait, back_off, min(getattr(error, "retry_after", 0), MAX_RETRY_AFTER_SECONDS))
            log.warning("a feed failed: %s", error, extra={"feed": self.subscription.name, "retry_in": wait})
        state.due = time.time() + wait
        await self._redis.set(self._key, orjson.dumps(asdict(state)), ex=FORGET_FEED_SECONDS)
        return state

    async def _poll(self, state: State) -> None:
        address, lang, options = self.subscription.address, self.subscription.lang, self._options
        conditions = state.conditions if state.lang == lang else {}
        fetched = await fetch(
            address, conditions, options.feed_timeout_seconds, int(options.feed_max_mb * 1e6)
        )
        if fetched is None:
            return
        entries = await asyncio.to_thread(list, parse_feed(fetched.content, address, lang, fetched.headers))
        current: dict[str, tuple[str, int]] = {}
        changed: list[Document | Unusable] = []
        sources = chain(ITEM.split(fetched.content)[1:], repeat(b""))
        for (line, item), source in zip(entries, sources, strict=False):
            if isinstance(item, DocumentError):
                # It has no id, and its line moves as the feed grows, so it is known by its markup.
                key = short_hash(f"{item}\0{ITEM_END.split(source, 1)[0]!r}")
                if not state.items.pop(key, None) and key not in current:
                    changed.append(Unusable(self.subscription.name, line, item))
                current[key] = item.reason, 0
            elif (key := short_hash(item.id)) not in current:
                content = short_hash(f"{item.lang}\0{item.title}\0{item.text}")
                known, revision = state.items.pop(key, (None, 0))
                if content != known:
                    # A time, so that an update outranks the earlier version even if this state was lost.
                    revision = max(revision + 1, int(time.time()))
                    changed.append(replace(item, revision=revision))
                current[key] = content, revision
        await self._publish(changed[::-1])  # feeds put the newest first
        state.items = dict(list(state.items.items())[-PAST_ITEMS:]) | current
        state.conditions, state.lang = fetched.conditions, lang
