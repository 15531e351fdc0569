"""The HTTP API and the page's files. data/openapi.json describes every route."""

import asyncio
import re
import secrets
from collections.abc import Awaitable, Callable
from importlib.resources import files
from typing import Any

import orjson
from aiohttp import web
from redis import RedisError

from semtag.document import MAX_RECORD_BYTES
from semtag.errors import DocumentError, SemtagError
from semtag.formats.fields import build_document, record_too_large
from semtag.formats.records import parse_record

from .desk import Desk, NotFound
from .options import is_loopback

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

# These hold nothing of the stream's, and the page must load before it can ask for the token.
FILES = {
    "/": (files(__package__) / "data/page.html", "text/html"),
    "/page.css": (files(__package__) / "data/page.css", "text/css"),
    "/page.js": (files(__package__) / "data/page.js", "text/javascript"),
    "/openapi.json": (files(__package__) / "data/openapi.json", "application/json"),
    "/annotation.schema.json": (files("semtag.formats") / "data/annotation.schema.json", "application/json"),
}
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",  # an article may be withdrawn at any time
}
MAX_QUERY_CHARACTERS = 200
MAX_QUERY_CONCEPTS = 20
STATUS_BY_REASON = {"too_large": 413, "not_json": 400}


def create_app(desk: Desk, token: str | None = None, text_field: str = "text") -> web.Application:
    api = Api(desk, token, text_field)
    app = web.Application(middlewares=[answer_errors, api.admit], client_max_size=MAX_RECORD_BYTES + 1)
    app.add_routes(web.get(path, serve_file) for path in FILES)
    app.add_routes([
        web.post("/tag", api.tag),
        web.get("/search", api.search),
        web.get("/articles", api.articles),
        web.get("/article", api.article),
        web.get("/concept", api.concept),
        web.get("/rising", api.rising),
    ])  # fmt: skip
    return app


class Api:
    def __init__(self, desk: Desk, token: str | None, text_field: str) -> None:
        self._desk = desk
        self._token = token
        self._text_field = text_field

    @web.middleware
    async def admit(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if not self._token:
            # Another site could point its name at 127.0.0.1, and read the API through a browser.
            if not is_loopback(re.sub(r":\d*$", "", request.host).strip("[]")):
                return _error(403, "without SEMTAG_WEB_TOKEN, the host must be localhost or 127.0.0.1")
        elif request.path not in FILES:
            given = request.headers.get("Authorization", "").encode(errors="replace")
            if not secrets.compare_digest(given, f"Bearer {self._token}".encode()):
                return _error(401, "send 'Authorization: Bearer TOKEN'", {"WWW-Authenticate": "Bearer"})
        return await handler(request)

    async def tag(self, request: web.Request) -> web.Response:
        if (request.content_length or 0) > MAX_RECORD_BYTES:
            raise record_too_large()
        body, explain = await request.read(), _flag(request, "explain")

        def annotate() -> bytes:
            if request.content_type == "text/plain":
                document = build_document(text=body.decode("utf-8-sig"), lang=request.query.get("lang"))
            else:
                document = parse_record(body, None, self._text_field)
            return self._desk.tag(document, explain)

        return web.Response(body=await asyncio.to_thread(annotate), content_type="application/json")

    async def search(self, request: web.Request) -> web.Response:
        query, names = request.query.get("q", "").strip(), request.query.getall("concept", [])
        if not query and not names:
            raise web.HTTPBadRequest(text="give a word as q, or an id as concept")
        if len(query) > MAX_QUERY_CHARACTERS or len(names) > MAX_QUERY_CONCEPTS:
            raise web.HTTPBadRequest(
                text=f"at most {MAX_QUERY_CHARACTERS} characters in q, and {MAX_QUERY_CONCEPTS} concepts"
            )
        return await _json(self._desk.search, query, names, *_paging(request))

    async def articles(self, request: web.Request) -> web.Response:
        version = f'"{await asyncio.to_thread(self._desk.index.changes)}"'
        if request.headers.get("If-None-Match") == version:
            return web.Response(status=304)
        response = await _json(self._desk.latest, *_paging(request))
        response.headers["ETag"] = version
        return response

    async def article(self, request: web.Request) -> web.Response:
        return await _json(self._desk.article, request.query.get("id", ""), _flag(request, "explain"))

    async def concept(self, request: web.Request) -> web.Response:
        return await _json(self._desk.concept, request.query.get("id", ""))

    async def rising(self, request: web.Request) -> web.Response:
        hours, limit = _number(request, "hours", 1, 24) or 3, _number(request, "limit", 1, 100) or 20
        return await _json(self._desk.rising, hours, limit)


async def serve_file(request: web.Request) -> web.Response:
    file, content_type = FILES[request.path]
    return web.Response(body=file.read_bytes(), content_type=content_type, charset="utf-8")


@web.middleware
async def answer_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        response = await handler(request)
    except DocumentError as error:
        response = _error(STATUS_BY_REASON.get(error.reason, 422), str(error), reason=error.reason)
    except NotFound as error:
        response = _error(404, str(error))
    except UnicodeError:
        response = _error(400, "the request is not in UTF-8")
    except web.HTTPException as error:
        response = _error(error.status, error.text or error.reason)
    except RedisError:
        response = _error(503, "the index is out of reach, as Redis does not answer")
    except SemtagError as error:
        response = _error(503, str(error))
    response.headers.update(HEADERS)
    return response


async def _json(answer: Callable[..., Any], *arguments: Any) -> web.Response:
    body = await asyncio.to_thread(lambda: orjson.dumps(answer(*arguments)))
    return web.Response(body=body, content_type="application/json")


def _error(status: int, message: str, headers: dict[str, str] | None = None, **more: str) -> web.Response:
    return web.json_response({"error": message, **more}, status=status, headers=headers)


def _paging(request: web.Request) -> tuple[int, int | None]:
    return _number(request, "limit", 1, 100) or 20, _number(request, "before", 0, 2**53)


def _number(request: web.Request, name: str, least: int, most: int) -> int | None:
    if (given := request.query.get(name)) is None:
        return None
    if not (given.isdecimal() and len(given) < 20 and least <= int(given) <= most):
        raise web.HTTPBadRequest(text=f"{name} must be a whole number from {least} to {most}")
    return int(given)


def _flag(request: web.Request, name: str) -> bool:
    return request.query.get(name, "").lower() in ("1", "true")
