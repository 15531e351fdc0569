"""`semtag run feeds`: RSS and Atom addresses to the documents topic."""

from ..settings import Settings


def run(settings: Settings) -> None:
    from .service import serve

    serve(settings)
