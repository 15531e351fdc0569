"""The connection to Redis: its keys, the few steps that must be atomic, and its errors in our words."""

import re
import secrets
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from semtag.counts.store import StoreFull, StoreUnavailable
from semtag.errors import ModelError

STATE, LOG, SNAPSHOT, TEXTS, LOCK, NEW_SNAPSHOT, NEW_TEXTS = KEYS = [
    f"semtag:model:{name}"
    for name in ("state", "log", "snapshot", "texts", "lock", "new-snapshot", "new-texts")
]
LEASE_SECONDS = 10.0

# Lua does not roll back. With a "#!lua" line, a full Redis refuses a script before its first command;
# the scripts that free memory, or that an export needs, run regardless.
HEAD = """#!lua flags={flags}
local state, log, snapshot, texts, lock, new_snapshot, new_texts = unpack(KEYS)
local function set_fields(key, first)
    for i = first, #ARGV, 2 do redis.call('HSET', key, ARGV[i], ARGV[i + 1]) end
end
"""
WHEN_ROOM, ALWAYS = HEAD.format(flags=""), HEAD.format(flags="allow-oom")
AS_HOLDER = "if redis.call('GET', lock) ~= ARGV[1] then return 0 end\n"

APPEND = """-- the state that was read, the next state, a log entry or nothing, buckets of texts
if (redis.call('GET', state) or '') ~= ARGV[1] or redis.call('EXISTS', lock) == 1 then return 0 end
if ARGV[3] ~= '' then redis.call('RPUSH', log, ARGV[3]) end
set_fields(texts, 4)
redis.call('UNLINK', new_snapshot, new_texts)  -- what a killed compactor left
redis.call('SET', state, ARGV[2])
return 1
"""
ACQUIRE = """-- token, lease
if not redis.call('SET', lock, ARGV[1], 'NX', 'PX', ARGV[2]) then return 0 end
redis.call('UNLINK', new_snapshot, new_texts)
return 1
"""
RENEW = "return redis.call('PEXPIRE', lock, ARGV[2])"
RELEASE = "return redis.call('UNLINK', lock, new_snapshot, new_texts)"
STAGE = "set_fields(ARGV[2], 3) return 1"
SWAP = """-- token, the next state, how many chunks and buckets were staged, whether those replace all texts
if redis.call('HLEN', new_snapshot) ~= tonumber(ARGV[3]) or redis.call('HLEN', new_texts) ~= tonumber(ARGV[4])
then return 0 end  -- Redis came back older while they were being staged
redis.call('UNLINK', log, snapshot)
redis.call('RENAME', new_snapshot, snapshot)
if ARGV[5] == '1' then
    redis.call('UNLINK', texts)
    if ARGV[4] ~= '0' then redis.call('RENAME', new_texts, texts) end
else
    for _, bucket in ipairs(redis.call('HKEYS', new_texts)) do
        redis.call('HSET', texts, bucket, redis.call('HGET', new_texts, bucket))
    end
    redis.call('UNLINK', new_texts)
end
redis.call('SET', state, ARGV[2])
return 1
"""


class Link:
    def __init__(self, url: str) -> None:
        scheme, _, rest = url.partition("://")
        credentials, _, address = re.sub(r"(?s)\?\w+=.*", "", rest).rpartition("@")
        self.name = f"{scheme}://{address}"
        try:
            if re.search("[/?#]", credentials):  # the client would take part of it for a host, and show it
                raise ValueError
            if not re.fullmatch(r"[^/]*/?[0-9]*/?", address):  # the client would take a name for database 0
                raise ValueError
            self.client = redis.Redis.from_url(
                url,
                retry=Retry(NoBackoff(), 0),  # our callers wait and retry, and say so
                socket_connect_timeout=3,
                socket_timeout=15,
                socket_read_size=1 << 20,  # each read may have to wait for the GIL
            )
            self.client.connection_pool.make_connection()  # checks the options, without connecting
        except (ValueError, TypeError, redis.RedisError):
            raise ModelError(
                "the model's address should read redis[s]://[:PASSWORD@]HOST:PORT/DB[?OPTION=VALUE], "
                "with a number for DB and the password percent-encoded"
            ) from None

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Turn the client's exceptions into ours."""
        try:
            yield
        except (redis.AuthenticationError, redis.exceptions.NoPermissionError):
            raise ModelError(f"{self.name} refused our password or user: give them in the address") from None
        except redis.OutOfMemoryError:
            raise StoreFull(
                f"Redis at {self.name} is full, so training stops; the model is intact. "
                "Raise its maxmemory or lower the model's budget"
            ) from None
        except (redis.ConnectionError, redis.TimeoutError, redis.ReadOnlyError) as error:
            raise StoreUnavailable(f"cannot use Redis at {self.name} ({error}): is it running?") from None
        except redis.RedisError as error:
            passing = re.search("MISCONF|BUSY|NOREPLICAS|MASTER", str(error))
            kind = StoreUnavailable if passing else ModelError
            raise kind(f"Redis at {self.name} answered: {error}") from None

    def append(self, read: bytes, state: bytes, entry: bytes, buckets: Mapping[int, bytes]) -> bool:
        """Take one step, unless the state is no longer the one that was `read`, or is locked."""
        return self._run(WHEN_ROOM + APPEND, read, state, entry, *_flat(buckets))

    def await_unlocked(self) -> None:
        while self.client.exists(LOCK):
            time.sleep(0.02)

    @contextmanager
    def lock(self) -> Iterator[str | None]:
        """Keep all other writers out. Gives the holder's token, or None if the lock is taken.

        The lock lapses when its holder dies, and a holder that lost it can write nothing.
        """
        token, lease = secrets.token_hex(16), int(LEASE_SECONDS * 1000)
        if not self._run(ALWAYS + ACQUIRE, token, lease):
            yield None
            return
        done = threading.Event()

        def keep() -> None:
            while not done.wait(LEASE_SECONDS / 5):
                with suppress(redis.RedisError):
                    self._run(ALWAYS + AS_HOLDER + RENEW, token, lease)

        threading.Thread(target=keep, name="semtag-lock", daemon=True).start()
        try:
            yield token
        finally:
            done.set()
            with suppress(redis.RedisError):
                self._run(ALWAYS + AS_HOLDER + RELEASE, token)

    def stage(self, token: str, key: str, fields: Mapping[int, bytes]) -> bool:
        return self._run(WHEN_ROOM + AS_HOLDER + STAGE, token, key, *_flat(fields))

    def swap(self, token: str, state: bytes, chunks: int, buckets: int, *, all_texts: bool) -> bool:
        """Make what was staged the model."""
        return self._run(ALWAYS + AS_HOLDER + SWAP, token, state, chunks, buckets, int(all_texts))

    def _run(self, script: str, *arguments: bytes | str | int) -> bool:
        return bool(self.client.eval(script, len(KEYS), *KEYS, *arguments))


def _flat(fields: Mapping[int, bytes]) -> list[int | bytes]:
    return [part for field in fields.items() for part in field]
