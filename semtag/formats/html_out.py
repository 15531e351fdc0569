"""One self-contained page, with no script. A word shows its sense when pointed at or focused."""

import time
from html import escape
from typing import TYPE_CHECKING

from semtag.formats.fields import timestamp
from semtag.formats.spans import Record, pieces

if TYPE_CHECKING:
    from semtag.annotation import Annotation

HEADER = b"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Annotated by semtag</title>
<style>
:root { color-scheme: light dark }
body { max-width: 44rem; margin: 2rem auto 8rem; padding: 0 1rem; font: 1.1rem/1.7 Georgia, serif }
article { border-bottom: 1px solid #8885; overflow-wrap: anywhere }
p { white-space: pre-line }
small { font-family: system-ui, sans-serif; opacity: .75 }
span { text-decoration: underline 2px; text-underline-offset: .2em; cursor: help }
.n { text-decoration-color: #2a7fb8 } .v { text-decoration-color: #d9822b }
.a { text-decoration-color: #a05cc4 } .r { text-decoration-color: #3a9d5d }
span:hover, span:focus { background: #8883 }
span:hover::after, span:focus::after {
  content: attr(title); position: fixed; inset: auto 0 0; padding: 1rem; background: #222; color: #fff;
  font: 1rem/1.4 system-ui, sans-serif; z-index: 1
}
</style>
<body>
"""
FOOTER = b"</body>\n</html>\n"


def render(annotation: "Annotation") -> bytes:
    record, lexicon = annotation.to_dict(), annotation.lexicon

    def word(text: str, sense: Record | None) -> str:
        if sense is None:
            return escape(text)
        gloss = lexicon.synset_gloss[lexicon.find_class(sense["synset"])]
        about = f"{sense['lemma']} ({sense['synset']}, {sense['confidence']:.0%}): {gloss}"
        return f'<span class="{sense["pos"]}" tabindex="0" title="{escape(about)}">{escape(text)}</span>'

    parts = [f"<p><small>{escape(record['id'])}</small></p>"]
    embargo = record.get("embargo_until")
    if annotation.document.withdrawn:
        parts.append(f"<p>This item is {record['status']}.</p>")
    elif embargo and timestamp("embargo_until", embargo) > time.time():
        parts.append(f"<p>This item is embargoed until {escape(embargo)}.</p>")
    else:
        for field, tag in (("title", "h2"), ("text", "p")):
            if record[field]:
                parts.append(f"<{tag}>{''.join(word(*piece) for piece in pieces(record, field))}</{tag}>")
        labels = " · ".join(concept["label"] for concept in record.get("concepts", ()))
        parts.append(f"<p><small>{escape(labels)}</small></p>")
    return f'<article lang="{escape(record["lang"] or "")}">{"".join(parts)}</article>\n'.encode()
