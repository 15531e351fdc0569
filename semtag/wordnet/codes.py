"""Language codes. Resources say "deu", "ger" or "de-DE" where we say "de"."""

import langcodes


def language_code(tag: str) -> str:
    """The shortest code of a tag's language, or "" if it is no language tag."""
    try:
        return langcodes.standardize_tag(tag, macro=True).partition("-")[0]
    except ValueError:
        return ""
