"""The arrays and kernels of the paper's method against its formulas, written out plainly."""

from collections import Counter
from dataclasses import replace
from itertools import groupby, product
from math import inf, log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semtag.counts.table import Table
from semtag.errors import ModelError, SemtagError
from semtag.senses.paper import PaperMethod
from semtag.senses.paper_counts import WINDOWS, pair_weights
from semtag.senses.paper_weights import sense_weights
from semtag.senses.paper_windows import relevant_words
from semtag.text.analysis import NAME, TOKEN, WORD, Analysis
from semtag.wordnet import Lexicon
from semtag.wordnet.compiler import compile_lexicon
from semtag.wordnet.neutral import Sense, Synset, Wordnet

HYPERNYMS = {
    "thing": [], "group": ["thing"], "land": ["thing"], "firm": ["group"], "shore": ["land"],
    "cash": ["thing"], "stream": ["land"], "port": ["land", "group"], "act": [], "give": ["act"],
    "move": ["act"], "damp": [], "fast": [],
}  # fmt: skip
WORDS = {
    "bank": ("n", ["shore", "firm"]),
    "money": ("n", ["cash"]),
    "river": ("n", ["stream"]),
    "harbour": ("n", ["port", "shore", "land"]),
    "company": ("n", ["firm"]),
    "pass": ("v", ["give", "move"]),
    "wet": ("a", ["damp"]),
    "quickly": ("r", ["fast"]),
}
NUMBER = {name: number for number, name in enumerate(HYPERNYMS)}

texts = st.lists(
    st.lists(st.lists(st.sampled_from(list(WORDS)), max_size=5), max_size=4), min_size=1, max_size=4
)
sizes = st.tuples(st.integers(0, 3), st.integers(1, 4))


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    synsets = [Synset(c, "n", relations=[("hypernym", h) for h in above]) for c, above in HYPERNYMS.items()]
    senses = [Sense(word, pos, synset) for word, (pos, names) in WORDS.items() for synset in names]
    folder = tmp_path_factory.mktemp("tiny")
    compile_lexicon(Wordnet("tiny", "en", synsets, senses), folder)
    return Lexicon(folder)


def analysed(lexicon, text):
    flat = [(number, word) for number, sentence in enumerate(text) for word in sentence]
    tokens = np.array([(0, 0, number, 0, 0) for number, _ in flat], TOKEN)
    words = [(lexicon.find(word, WORDS[word][0]), i, i, -1, 0) for i, (_, word) in enumerate(flat)]
    return Analysis("", tokens, np.array(words, WORD))


def class_path(sense):
    return {sense}.union(*map(class_path, HYPERNYMS[sense]))


def classes_of(words):
    return {c for _, word in words for sense in WORDS[word][1] for c in class_path(sense)}


def plain_windows(text, n, s):
    """Each window's middle segment and all its words, as (place, word)."""
    flat = [(number, word) for number, sentence in enumerate(text) for word in sentence]
    relevant = [(place, word) for place, (_, word) in enumerate(flat) if WORDS[word][0] != "r"]
    if n:
        segments = [relevant[start : start + n] for start in range(0, len(relevant), n)]
    else:
        segments = [list(words) for _, words in groupby(relevant, key=lambda word: flat[word[0]][0])]
    for i, middle in enumerate(segments):
        yield (
            middle,
            [word for segment in segments[max(i - (s - 1) // 2, 0) : i + s // 2 + 1] for word in segment],
        )


class PlainModel:
    def __init__(self, corpus, n, s, band=(0, inf)):
        windows = [window for text in corpus for window in plain_windows(text, n, s)]
        self.windows = [classes_of(words) for _, words in windows]
        frequency = Counter(c for middle, _ in windows for word in middle for c in classes_of([word]))
        self.classes = {c for c in HYPERNYMS if band[0] <= frequency[c] <= band[1]}

    def count(self, *classes):
        return sum(window.issuperset(classes) for window in self.windows)

    def p(self, *classes):
        return self.count(*classes) / len(self.windows)

    def p_given(self, c, c_prime):
        return self.p(c, c_prime) / self.p(c_prime)

    def mi(self, c, c_prime):
        return log2(self.p_given(c, c_prime) / self.p(c))

    def cw(self, c, k):
        return sum(self.mi(c, other) * self.p_given(c, other) for other in k if self.count(c, other)) / len(k)

    def sw(self, sense, k):
        path = class_path(sense) & self.classes
        return sum(self.cw(c, k) for c in path) / len(path) if path and k else 0

    def tag(self, text, n, s):
        """Each word's place, the weights of its senses, and its tag."""
        for middle, window in plain_windows(text, n, s):
            for place, word in middle:
                k = classes_of([other for other in window if other[0] != place]) & self.classes
                weights = {sense: self.sw(sense, k) for sense in WORDS[word][1]}
                own = classes_of([(place, word)]) & self.classes
                is_tagged = len(weights) == 1 or any(self.count(*pair) for pair in product(own, k))
                best = min(weights, key=lambda sense: (-round(weights[sense], 10), NUMBER[sense]))
                yield place, list(weights.values()), best if is_tagged else None


def tags(method, text, table):
    (choices,) = method.choose([analysed(method.lexicon, text)], table)
    return {
        int(word): list(HYPERNYMS)[method.lexicon.sense_synset[sense]]
        for word, sense, _ in zip(*choices, strict=True)
    }


def trained(method, corpus):
    return method.count([analysed(method.lexicon, text) for text in corpus])


@given(texts, sizes)
def test_counts_p_and_mi(lexicon, corpus, size):
    table = trained(PaperMethod(lexicon, segment_size=size[0], window_size=size[1]), corpus)
    plain = PlainModel(corpus, *size)
    for pair in product(HYPERNYMS, repeat=2):
        weights = pair_weights(table, *(NUMBER[c] for c in pair))
        assert weights.count == plain.count(*pair)
        if weights.count:
            assert weights[1:] == pytest.approx((plain.p_given(*pair), plain.mi(*pair)))


@given(texts, texts, sizes)
def test_sense_weights(lexicon, corpus, batch, size):
    table = trained(PaperMethod(lexicon, segment_size=size[0], window_size=size[1]), corpus)
    words = relevant_words([analysed(lexicon, text) for text in batch], lexicon, size[0])
    plain = PlainModel(corpus, *size)
    expected = [sw for text in batch for _, weights, _ in plain.tag(text, *size) for sw in weights]
    assert sense_weights(words, table, size[1], len(HYPERNYMS))[0].tolist() == pytest.approx(expected)


@given(texts, texts, sizes, st.sampled_from([(0, inf), (0, 4), (3, 9), (6, inf)]))
def test_tags_in_each_band_of_class_frequency(lexicon, corpus, batch, size, band):
    table = trained(PaperMethod(lexicon, segment_size=size[0], window_size=size[1]), corpus)
    method = PaperMethod(lexicon, min_class_frequency=band[0], max_class_frequency=band[1])
    plain = PlainModel(corpus, *size, band)
    together = method.choose([analysed(lexicon, text) for text in batch], table)
    for text, choices in zip(batch, together, strict=True):
        expected = {place: tag for place, _, tag in plain.tag(text, *size) if tag}
        assert tags(method, text, table) == expected
        assert lexicon.sense_synset[choices.sense].tolist() == [NUMBER[tag] for tag in expected.values()]


@given(texts, sizes)
def test_a_table_is_the_sum_of_its_documents(lexicon, corpus, size):
    method = PaperMethod(lexicon, segment_size=size[0], window_size=size[1])
    assert trained(method, corpus) == Table.sum(trained(method, [text]) for text in corpus)


def test_the_context_decides(lexicon):
    method = PaperMethod(lexicon)
    table = trained(method, [[["company", "money"]], [["harbour", "wet"]], [["pass"]]])
    assert tags(method, [["money", "bank"]], table)[1] == "firm"
    assert tags(method, [["wet", "bank"]], table)[1] == "shore"


def test_without_evidence_only_words_with_one_sense_are_tagged(lexicon):
    assert tags(PaperMethod(lexicon), [["bank", "quickly", "money"]], None) == {2: "cash"}


def test_a_name_gets_no_common_sense(lexicon):
    analysis = analysed(lexicon, [["river", "money"]])
    analysis.words["flags"][0] = NAME
    assert PaperMethod(lexicon).choose([analysis], None)[0].word.tolist() == [1]


def test_an_endless_sentence_is_cut(lexicon):
    assert trained(PaperMethod(lexicon, segment_size=0), [[["bank"] * 250]]).totals.get(WINDOWS, 0) == 3


def test_a_table_that_was_made_in_another_way_is_refused(lexicon):
    table = trained(PaperMethod(lexicon, segment_size=2), [[["bank"]]])
    with pytest.raises(ModelError, match="segment_size 2, not 7"):
        tags(PaperMethod(lexicon, segment_size=7), [["bank"]], table)
    with pytest.raises(ModelError, match="wordnet other"):
        tags(PaperMethod(lexicon), [["bank"]], replace(table, spec=replace(table.spec, wordnet="other")))


@pytest.mark.parametrize(
    "options",
    [{"segment_size": -1}, {"window_size": 0}, {"min_class_frequency": 5, "max_class_frequency": 4}],
)
def test_impossible_settings_are_refused(lexicon, options):
    with pytest.raises(SemtagError):
        PaperMethod(lexicon, **options)
