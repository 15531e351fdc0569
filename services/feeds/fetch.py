"""One conditional request for a feed, bounded in time, size and redirects."""

import asyncio
import contextlib
import time
from email.utils import mktime_tz, parsedate_tz
from typing import NamedTuple

import aiohttp
from yarl import URL

from .guard import Guard

MAX_REDIRECTS = 5
MAX_HEADER_BYTES = 1 << 16  # aiohttp's 8 kB is less than some sites' Content-Security-Policy
REDIRECTS = (301, 302, 303, 307, 308)
VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
HEADERS = {
    "User-Agent": "semtag feed poller",
    "Accept": "application/atom+xml, application/rss+xml, application/xml;q=0.9, */*;q=0.5",
}


class FeedError(Exception):
    def __init__(self, message: str, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Fetched(NamedTuple):
    content: bytes
    headers: dict[str, str]  # for the parser: the character set, if the server states one
    conditions: dict[str, str]  # the headers with which to ask next time


async def fetch(address: str, conditions: dict[str, str], seconds: float, max_bytes: int) -> Fetched | None:
    """The feed, or None if it has not changed. Raises FeedError."""
    guard = Guard()
    connector = aiohttp.TCPConnector(resolver=guard, use_dns_cache=False)
    url = URL(address)
    try:
        async with (
            aiohttp.ClientSession(
                connector=connector,
                headers=HEADERS | conditions,
                max_field_size=MAX_HEADER_BYTES,
                timeout=aiohttp.ClientTimeout(),
            ) as session,
            asyncio.timeout(seconds),
        ):
            for _ in range(MAX_REDIRECTS + 1):
                if url.scheme not in ("http", "https") or not url.raw_host:
                    raise FeedError("it redirects to something that is not a web address")
                await guard.admit(url.raw_host, url.port or 0)
                async with session.get(url, allow_redirects=False) as response:
                    if response.status not in REDIRECTS or "Location" not in response.headers:
                        return await _read(response, max_bytes)
                    url = url.join(URL(response.headers["Location"]))
    except TimeoutError:
        raise FeedError(f"no complete answer in {seconds:g} s") from None
    except OSError as error:
        raise FeedError(str(error)) from None
    except (aiohttp.ClientError, ValueError) as error:  # their messages may quote the address's password
        raise FeedError(f"a broken answer ({type(error).__name__})") from None
    raise FeedError(f"more than {MAX_REDIRECTS} redirects")


async def _read(response: aiohttp.ClientResponse, max_bytes: int) -> Fetched | None:
    if response.status == 304:
        return None
    if response.status != 200:
        raise FeedError(f"HTTP {response.status}", seconds_to_wait(response.headers.get("Retry-After", "")))
    content = bytearray()
    async for chunk in response.content.iter_chunked(1 << 16):
        content += chunk
        if len(content) > max_bytes:
            raise FeedError(f"over the limit of {max_bytes:,} bytes")
    headers = {"content-type": f"application/xml; charset={response.charset}"} if response.charset else {}
    conditions = {
        condition: value
        for validator, condition in VALIDATORS.items()
        if (value := response.headers.get(validator)) and value.isascii()
    }
    return Fetched(bytes(content), headers, conditions)


def seconds_to_wait(retry_after: str) -> float:
    """Retry-After is a number of seconds or a date."""
    with contextlib.suppress(ValueError, OverflowError):
        if retry_after.strip().isdecimal():
            return float(retry_after)
        if date := parsedate_tz(retry_after):
            return max(0.0, mktime_tz(date) - time.time())
    return 0.0
