"""The closed word classes that role labelling needs, for each language that has a frame lexicon."""

from typing import NamedTuple


class Words(NamedTuple):
    person_pronouns: frozenset[str]
    either_pronouns: frozenset[str]  # may stand for people or things; any other pronoun is a thing
    reflexives: frozenset[str]
    relative_pronouns: frozenset[str]
    question_words: frozenset[str]
    place: frozenset[str]  # prepositions and adverbs, like the next three
    direction: frozenset[str]
    time: frozenset[str]
    manner: frozenset[str]
    manner_ending: str
    noun_inflections: tuple[tuple[str, str], ...]  # an ending, and what the lemma has in its place
    agent_preposition: str


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _inflections(endings: str) -> tuple[tuple[str, str], ...]:
    return (("", ""), *(ending.partition(">")[::2] for ending in endings.split()))


WORDS = {
    "sv": Words(
        person_pronouns=_set(
            "jag mig mej du dig dej han honom hon henne hen vi oss ni er man en vem"
            " varandra någon nån ingen envar alla många somliga"
        ),
        either_pronouns=_set("de dem dom dessa andra båda bägge flera flesta några vissa vilka denne sig"),
        reflexives=_set("sig sej mig mej dig dej oss er"),
        relative_pronouns=_set("som vilken vilket vilka"),
        question_words=_set("om huruvida hur vad vem vilken vilket vilka varför när var vart"),
        place=_set(
            "i på vid hos under över bakom framför bredvid inom utanför mellan nära kring här där hemma borta"
            " ute inne uppe nere utomlands överallt"
        ),
        direction=_set(
            "till från mot åt ur genom längs över förbi hit dit hem bort ut in upp ner ned fram tillbaka iväg"
            " framåt bakåt uppåt nedåt"
        ),
        time=_set("i på under vid om efter före till sedan länge nu då snart idag igår imorgon tidigt sent"),
        manner=_set("bra illa väl så hur bättre sämre annorlunda"),
        manner_ending="t",
        noun_inflections=_inflections(
            "en et er ar na erna arna rna n t r or>a orna>a ar>e arna>e arna>are mmar>m mmarna>m mmen>m"
            " lar>el larna>el net>en ret>er män>man männen>man mannen>man ödrar>oder ödrarna>oder"
        ),
        agent_preposition="av",
    ),
    "en": Words(
        person_pronouns=_set(
            "i me you u he him she her we us who whom someone somebody anyone anybody everyone everybody"
            " nobody myself yourself himself herself ourselves yourselves whoever"
        ),
        either_pronouns=_set("they them themselves one those some all many both others each"),
        reflexives=_set(""),  # VerbNet treats them as any other object
        relative_pronouns=_set("who whom which that"),
        question_words=_set("whether if how what who whom which why when where"),
        place=_set("here there home abroad where somewhere anywhere elsewhere everywhere inside outside"),
        direction=_set("back away north south east west"),
        time=_set("in on at during for by over within after before until since"),
        manner=_set(""),
        manner_ending="ly",
        noun_inflections=_inflections("s es ies>y men>man"),
        agent_preposition="by",
    ),
}
