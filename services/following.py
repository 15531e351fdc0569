"""The model of a service that tags."""

from semtag.counts.follower import Follower
from semtag.counts.store import open_store

from .settings import Settings

_FIRST_LOAD_SECONDS = 60


def follow_model(settings: Settings) -> Follower:
    """Waits for the first load, so that nothing is tagged untrained meanwhile."""
    if not settings.model_in_redis:  # Redis may be away for now, but a bad folder is a mistake
        with open_store(settings.model) as store:
            store.load()
    follower = Follower(settings.model)
    follower.wait(_FIRST_LOAD_SECONDS)
    return follower
