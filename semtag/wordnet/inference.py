"""Which senses a word has and how likely each is, in a language without sense counts.

The candidates are the wordnet's senses, and those of the word's English translations.
One log-linear model weighs the evidence for them; see evidence.py.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from semtag.wordnet.evidence import Candidates, Evidence, gather_evidence
from semtag.wordnet.freedict import Dictionary
from semtag.wordnet.lexicon import Lexicon
from semtag.wordnet.neutral import Sense

# From `python -m training.sense_weights`, on the German dev sets.
WEIGHTS = Evidence(
    listed=1.15,
    frequency=0.17,
    degree=0.29,
    untranslated=3.85,
    prominence=0.62,
    usage=0.3,
    usage_in_sense=0.55,
    first_lemma=0.61,
    cognate=0.96,
    note_overlap=0.62,
    neighbours=0.22,
    supersense=1.29,
    name_mismatch=-0.82,
)
MOST_INFERRED = 12  # for one entry
LEAST_SHARE = 0.005  # of an entry's probability; a less likely inferred sense is left out


def weigh_senses(
    senses: Sequence[Sense], dictionaries: Sequence[Dictionary], english: Lexicon
) -> list[Sense]:
    """The senses with weights, each entry's likeliest first, and then those that are inferred."""
    weights = np.array(WEIGHTS)
    return [
        sense
        for candidates in gather_evidence(senses, dictionaries, english)
        for sense in _ranked(candidates, weights, english)
    ]


def _ranked(candidates: Candidates, weights: np.ndarray, english: Lexicon) -> list[Sense]:
    lemma, pos, listed, evidence = candidates
    if not any(row.listed for row in evidence.values()) and listed:
        return listed  # no link to English: the dictionary would only repeat these senses
    if any(sense.count for sense in listed):
        return listed
    odds = np.exp(np.array(list(evidence.values())) @ weights)
    shares = {
        english.synset_id[s]: share for s, share in zip(evidence, (odds / odds.sum()).tolist(), strict=True)
    }
    # Rounded, so that the last bit of another machine's exp() does not change the fingerprint.
    shares = {synset: max(round(share, 4), 1e-4) for synset, share in shares.items()}

    linked = [shares[sense.synset] for sense in listed if sense.synset in shares]
    known = [replace(s, weight=shares.get(s.synset) or sum(sorted(linked)) / len(linked)) for s in listed]
    others = sorted(shares.keys() - {sense.synset for sense in listed}, key=lambda s: (-shares[s], s))
    known.sort(key=lambda sense: (-sense.weight, sense.synset, sense.lemma))
    # A dictionary may lack a word's main meaning, so only the context can put its senses above the wordnet's.
    scale = min(1, known[0].weight / shares[others[0]]) if known and others else 1
    return known + [
        Sense(lemma, pos, synset, inferred=True, weight=scale * shares[synset])
        for synset in others[:MOST_INFERRED]
        if shares[synset] >= LEAST_SHARE
    ]
