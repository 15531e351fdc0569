"""Tiny wordnets and dictionaries, written out in each format."""

import gzip
from xml.sax.saxutils import escape, quoteattr

BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"


def lmf(synsets, *, lang="de", name="tiny"):
    """`synsets` maps an id that ends in its part of speech to: lemmas, and optionally ili, above, gloss."""
    members = [(lemma, synset) for synset, fields in synsets.items() for lemma in fields["lemmas"]]
    entries = "".join(
        f'<LexicalEntry id="w{n}"><Lemma writtenForm={quoteattr(lemma)} partOfSpeech="{synset[-1]}"/>'
        f'<Sense id="w{n}-1" synset="{synset}"/></LexicalEntry>\n'
        for n, (lemma, synset) in enumerate(members)
    )
    concepts = "".join(
        f'<Synset id="{synset}" ili="{fields.get("ili", "")}" partOfSpeech="{synset[-1]}">'
        + (f"<Definition>{escape(fields['gloss'])}</Definition>" if "gloss" in fields else "")
        + "".join(f'<SynsetRelation relType="hypernym" target="{to}"/>' for to in fields.get("above", ()))
        + "".join(f'<SynsetRelation relType="hyponym" target="{to}"/>' for to in fields.get("below", ()))
        + "</Synset>\n"
        for synset, fields in synsets.items()
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">\n'
        '<LexicalResource xmlns:dc="http://purl.org/dc/elements/1.1/">\n'
        f'<Lexicon id="{name}" label="Tiny" language="{lang}" email="" license="CC0" version="1">\n'
        f"{entries}{concepts}</Lexicon></LexicalResource>\n"
    )


def tab(rows, lang="deu"):
    lines = (f"{offset}\t{lang}:lemma\t{lemma}\n" for offset, lemma in rows)
    return f"# Tiny\t{lang}\tnowhere\tCC BY 4.0\n{''.join(lines)}"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def write_dictionary(folder, entries, name="freedict-deu-eng"):
    def number(n):
        return (number(n // 64) if n >= 64 else "") + BASE64[n % 64]

    text, index = b"", ""
    for entry in entries:
        index += f"{entry.split()[0].lower()}\t{number(len(text))}\t{number(len(entry.encode()))}\n"
        text += entry.encode()
    write(folder / f"{name}.index", index)
    (folder / f"{name}.dict.dz").write_bytes(gzip.compress(text))
    return folder / f"{name}.dict.dz"


def synsets_of(lexicon, lemma, pos="n"):
    return [lexicon.synset_id[lexicon.sense_synset[s]] for s in lexicon.senses(lexicon.find(lemma, pos))]


def path_of(lexicon, name):
    return [lexicon.synset_id[synset] for synset in lexicon.path(lexicon.find_class(name))]


def home_with(lexicon, folder):
    """A cache that holds one lexicon and nothing else."""
    (folder / "lexicons").mkdir(parents=True)
    (folder / "lexicons" / lexicon.folder.name).symlink_to(lexicon.folder)
    return str(folder)
