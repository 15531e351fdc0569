"""The real German and Swedish lexicons, for any test that needs them."""

from semtag.wordnet import installed_languages, load_lexicon
from semtag.wordnet.installing import install_language


def installed(lang, shared):
    """Install a language from the shared data and the system's FreeDict dictionary, unless that is done."""
    if lang in installed_languages():
        return load_lexicon(lang)
    return install_language(lang, [shared / "wordnets" / "omw-tab"])
