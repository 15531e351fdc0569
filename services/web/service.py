"""The process: an agent that fills the index, with the HTTP server beside it."""

import asyncio
import contextlib
import logging
from collections.abc import Mapping
from dataclasses import replace

import orjson
from aiohttp import web
from redis import Redis, RedisError

from semtag.counts.follower import Follower
from semtag.errors import DocumentError, SemtagError
from semtag.tagger import Tagger

from ..agent import Agent, run_agent
from ..documents import WARM_UP
from ..following import follow_model
from ..kafka import Message, Record
from ..settings import Settings
from .api import create_app
from .desk import Desk
from .index import Index
from .options import WebSettings
from .thesaurus import Thesaurus

log = logging.getLogger(__name__)


def open_desk(settings: Settings, options: WebSettings, follower: Follower) -> Desk:
    """It tags as the tagger agent does, so that `POST /tag` and the stream agree."""
    tagger = Tagger(
        method=settings.tagger_method, min_confidence=settings.min_confidence, **settings.library_options
    )
    main = tagger.languages.main
    thesaurus = Thesaurus(tagger.lexicon(main))
    index = Index(
        Redis.from_url(settings.redis_url, socket_timeout=10),
        f"semtag:web:{settings.group_prefix}",
        thesaurus.classes,
        options.web_articles,
        options.web_index_mb * 1_000_000,
    )
    desk = Desk(index, thesaurus, tagger, lambda: follower.model)
    thesaurus.classes(orjson.loads(desk.tag(replace(WARM_UP, lang=main), explain=True)))
    return desk


class WebAgent(Agent):
    keeps_positions = True  # or an older Redis would miss articles, and show withdrawn ones
    linger = 0.1

    def __init__(self, settings: Settings, options: WebSettings) -> None:
        super().__init__(settings, "web", [settings.annotated_topic])
        self._options = options
        self._documents = self.counter("documents", "Annotated documents read")

    def prepare(self) -> None:
        self._desk = open_desk(self.settings, self._options, follow_model(self.settings))

    def positions(self) -> Mapping[str, int]:
        return self._desk.index.positions()

    def finish(self, moves: Mapping[str, tuple[int, int]]) -> None:
        self._desk.index.move({key: end for key, (_, end) in moves.items()})

    def process(self, records: list[Record]) -> list[Message]:
        articles, rejections = [], []
        for record in records:
            try:
                articles.append(self._desk.index.prepare(orjson.loads(record.value), record.timestamp))
            except (ValueError, KeyError, TypeError, AttributeError, DocumentError) as error:
                rejections.append(self.reject(record, DocumentError(f"not an annotated document: {error!r}")))
        self._desk.index.add(articles)
        self._documents.inc(len(articles))
        return rejections

    def watch(self) -> None:
        with contextlib.suppress(RedisError):  # an embargo then ends late, which is the safe side
            self._desk.index.release()

    async def alongside(self) -> None:
        options = self._options
        app = create_app(self._desk, options.web_token, self.settings.text_field)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
        await runner.setup()
        try:
            await web.TCPSite(runner, options.web_host, options.web_port).start()
            log.info("the page is at %s", options.address)
            await asyncio.Future()
        except OSError as error:
            raise SemtagError(f"cannot listen at {options.address} ({error}); see SEMTAG_WEB_PORT") from None
        finally:
            await runner.cleanup()


def serve(settings: Settings) -> None:
    run_agent(WebAgent(settings, WebSettings.from_environment()))
