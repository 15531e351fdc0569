"""`semtag run web`: the annotated topic as a concept index, an HTTP API and a page."""

from ..settings import Settings


def run(settings: Settings) -> None:
    from .service import serve

    serve(settings)
