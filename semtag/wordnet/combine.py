"""Join a language's wordnets into one, on WordNet 3.0's synsets wherever they link to them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from semtag.wordnet.lexicon import Lexicon
from semtag.wordnet.neutral import INVERSE, Sense, Synset, Wordnet


def may_link(wordnet: Wordnet) -> bool:
    own = {synset.id for synset in wordnet.synsets}
    return any(synset.ili for synset in wordnet.synsets) or any(
        sense.synset not in own or (sense.key and wordnet.lang == "en") for sense in wordnet.senses
    )


def combine(wordnets: Sequence[Wordnet], lang: str, english: Lexicon | None) -> Wordnet:
    """The result holds only the synsets that English lacks; its senses and relations name both kinds."""
    combined = Wordnet(
        name="+".join(dict.fromkeys(wordnet.name for wordnet in wordnets)),
        lang=lang,
        licence="\n".join(dict.fromkeys(f"{w.name}: {w.licence or 'no licence stated'}" for w in wordnets)),
    )
    own: dict[str, Synset] = {}
    for wordnet in wordnets:
        ids = _place_synsets(wordnet, own, english)
        for synset in wordnet.synsets:
            source = ids[synset.id]
            for kind, target in ((kind, ids[target]) for kind, target in synset.relations if target in ids):
                if source in own:
                    own[source].relations.append((kind, target))
                elif target in own:
                    own[target].relations.append((INVERSE.get(kind, "other"), source))
        combined.senses += [replace(s, synset=ids.get(s.synset, s.synset)) for s in wordnet.senses]
        combined.exceptions += wordnet.exceptions
    combined.synsets = list(own.values())
    if english and lang == "en":
        for sense in combined.senses:
            _borrow_from_english(sense, english)
    return combined


def _place_synsets(wordnet: Wordnet, own: dict[str, Synset], english: Lexicon | None) -> dict[str, str]:
    """The id that each synset has from now on. Those that are new are added to `own`."""
    by_key = _synsets_by_sense_key(wordnet, english) if english and wordnet.lang == "en" else {}
    by_ili = {synset.ili: synset.id for synset in own.values() if synset.ili}
    ids = {}
    for synset in wordnet.synsets:
        if english and (linked := by_key.get(synset.id, english.find_class(synset.ili))) >= 0:
            ids[synset.id] = english.synset_id[linked]
        elif synset.ili in by_ili:
            ids[synset.id] = by_ili[synset.ili]
        else:
            taken = synset.id in own or (english and english.find_class(synset.id) >= 0)
            ids[synset.id] = identifier = f"{wordnet.name}:{synset.id}" if taken else synset.id
            ili = synset.ili if synset.ili.startswith("i") else ""
            own[identifier] = replace(synset, id=identifier, ili=ili, relations=[])
            if ili:
                by_ili[ili] = identifier
    return ids


def _synsets_by_sense_key(wordnet: Wordnet, english: Lexicon) -> Mapping[str, int]:
    """Offsets differ between copies of Princeton's files; sense keys do not."""
    known = dict(zip(english.sense_key, english.sense_synset.tolist(), strict=True))
    return {sense.synset: known[sense.key] for sense in wordnet.senses if sense.key in known}


def _borrow_from_english(sense: Sense, english: Lexicon) -> None:
    synset = english.find_class(sense.synset)
    for known in english.senses(english.find(sense.lemma, sense.pos)):
        if english.sense_synset[known] == synset:
            sense.key = english.sense_key[known]
            sense.count = sense.count or int(english.sense_count[known])
            sense.frames = sense.frames or int(english.sense_frames[known])
