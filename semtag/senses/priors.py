"""What is known of a sense before any context is read."""

import numpy as np
from numpy.typing import NDArray

from semtag.senses.candidates import owners
from semtag.wordnet import Lexicon


def log_prior(lexicon: Lexicon, sense_frequencies: bool) -> NDArray[np.float32]:
    """log P(sense | entry): the wordnet's own, or else in proportion to the synset's relations."""
    if sense_frequencies:
        return lexicon.sense_prior
    odds, entries = 1.0 + relation_counts(lexicon), owners(lexicon.entry_senses)
    return np.log(odds / np.bincount(entries, odds)[entries]).astype(np.float32)


def relation_counts(lexicon: Lexicon) -> NDArray[np.int32]:
    return np.diff(lexicon.relation_offsets)[lexicon.sense_synset]


def ranks(lexicon: Lexicon) -> NDArray[np.int64]:
    """Each sense's place in its entry, from 0."""
    return np.arange(len(lexicon.sense_synset)) - lexicon.entry_senses[owners(lexicon.entry_senses)]


def likeliest_senses(lexicon: Lexicon, prior: NDArray[np.float32]) -> NDArray[np.int64]:
    """One sense for each entry."""
    order = np.lexsort((lexicon.sense_synset, -prior, owners(lexicon.entry_senses)))
    return order[lexicon.entry_senses[:-1]]
