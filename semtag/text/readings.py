"""What each of a tagger's tags means for the look-up."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from semtag.text.analysis import UPOS
from semtag.text.hashing import MISSING
from semtag.text.language import Use

NOUN, VERB, ADJ, ADV, PROPN, AUX, ADP, DET, PRON = range(9)
SYM = UPOS.index("SYM")

# The uses are tried in turn, as taggers and wordnets draw their lines differently.
# A tag that is not listed has the uses of the part before its full stop.
USES = {
    "NOUN": (Use.NOUN, Use.ADJECTIVE, Use.VERB),
    "NOUN.plural": (Use.PLURAL, Use.NOUN, Use.VERB),
    "VERB": (Use.VERB, Use.ADJECTIVE),
    "VERB.past": (Use.PARTICIPLE, Use.VERB, Use.ADJECTIVE),
    "VERB.participle": (Use.PARTICIPLE, Use.VERB, Use.ADJECTIVE),
    "VERB.passive": (Use.STATE, Use.PARTICIPLE, Use.VERB, Use.ADJECTIVE),
    "VERB.attributive": (Use.ADJECTIVE, Use.PARTICIPLE, Use.VERB),
    "AUX.copula": (Use.VERB,),
    "ADJ": (Use.ADJECTIVE, Use.PARTICIPLE, Use.NOUN, Use.ADVERB, Use.VERB),
    "ADJ.uninflected": (Use.ADJECTIVE, Use.ADVERB, Use.PARTICIPLE),
    "ADJ.compared": (Use.COMPARED, Use.ADJECTIVE),
    "ADV": (Use.ADVERB, Use.ADJECTIVE),
    "ADV.particle": (Use.ADVERB,),
}
MOST_USES = max(map(len, USES.values()))
READING = np.dtype([("upos", np.int8), ("is_particle", np.int8), ("uses", np.int8, MOST_USES + 1)])
Readings = NDArray[np.void]  # of READING


def read_tags(tags: Sequence[str]) -> Readings:
    readings = np.zeros(len(tags), READING)
    for index, tag in enumerate(tags):
        upos = tag.partition(".")[0]
        uses = USES.get(tag, USES.get(upos, ()))
        padding = [MISSING] * (MOST_USES + 1 - len(uses))
        readings[index] = UPOS.index(upos), tag.endswith(".particle"), [*uses, *padding]
    return readings
