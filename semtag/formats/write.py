"""The output formats. Each one's module is imported when it is first used."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from semtag.annotation import Annotation


class Format:
    """Write `header`, then `render(annotation)` for each document, then `footer`. Line ends are included."""

    def __init__(self, module: str) -> None:
        self._module = f"semtag.formats.{module}"

    @property
    def header(self) -> bytes:
        return getattr(import_module(self._module), "HEADER", b"")

    @property
    def footer(self) -> bytes:
        return getattr(import_module(self._module), "FOOTER", b"")

    @property
    def render(self) -> "Callable[[Annotation], bytes]":
        return import_module(self._module).render


FORMATS = {
    "jsonl": Format("json_lines"),
    "text": Format("terminal"),
    "conllu": Format("conllu_out"),
    "ninjs": Format("ninjs_out"),
    "html": Format("html_out"),
}
