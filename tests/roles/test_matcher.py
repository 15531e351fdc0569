import pytest

from semtag.role_corpus import CorpusLabeller, Passage
from semtag.roles.matcher import score
from tests.roles.samples import COUNCIL, PSYCHOLOGISTS, REPORT, tree


def label(frames, tokens):
    passage = Passage.of_tree(tree(tokens), frames.lang)
    CorpusLabeller(frames).label([passage])
    return passage.sentences[0], passage.labels[0]


def bracketed(frames, tokens):
    """Such as "läser A=Hon läser x=boken"."""
    sentence, labels = label(frames, tokens)
    forms = [token.form for token in sentence.tokens]
    labels.sort(key=lambda each: (each.verb, each.head))
    return "; ".join(
        f"{forms[each.verb]} {each.role}={' '.join(forms[each.span[0] : each.span[1] + 1])}"
        for each in labels
    )


def test_the_scores_of_swier_and_stevensons_table():
    frame_sizes = {"Agent V": 1, "Agent V Theme": 2, "Agent V Recipient Theme": 3}
    assert [round(score(min(size, 2), size, 2)) for size in frame_sizes.values()] == [150, 200, 167]


def test_only_the_best_frames_give_candidates(verbnet):
    passage = Passage.of_tree(tree("They/PRON/2/nsubj broke:break/VERB/0/root it/PRON/2/obj"), "en")
    ((subject, theme),) = CorpusLabeller(verbnet).match([passage])
    assert (list(subject.frames), list(theme.frames)) == (["Agent", "Instrument"], ["Theme"])


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        (PSYCHOLOGISTS, "utarbetar A=Psykologerna; utarbetar x=förfinade test"),
        (REPORT, "kommer x=Rapporten"),
        ("Läraren/nn/2/SUB kommer/vb_fin/0/ROOT", "kommer A=Läraren"),
        (COUNCIL, "inrättas x=Ett statligt lekråd"),
        (
            "Boken/nn/2/SUB har/vb_fin/0/ROOT skrivits/vb/2/VC av/pp/3/ADV henne/pn/4/PR",
            "skrivits x=Boken; skrivits A=av henne",
        ),
        (
            "Hon/pn/2/SUB gav/vb_fin/0/ROOT honom/pn/2/OBJ boken/nn/2/OBJ",
            "gav A=Hon; gav B=honom; gav x=boken",
        ),
        ("Hon/pn/2/SUB väntar/vb_fin/0/ROOT på/pp/2/ADV tåget/nn/3/PR", "väntar A=Hon; väntar x=på tåget"),
        ("Hon/pn/2/SUB väntar/vb_fin/0/ROOT i/pp/2/ADV tåget/nn/3/PR", "väntar A=Hon"),
        (
            "Hon/pn/2/SUB väntar/vb_fin/0/ROOT på/pp/2/ADV läraren/nn/3/PR och/kn/4/CC tåget/nn/5/CC",
            "väntar A=Hon; väntar B=på läraren; väntar x=tåget",
        ),
        (
            "Hon/pn/2/SUB köper/vb_fin/0/ROOT och/kn/2/CC läser/vb_fin/3/CC böcker/nn/4/OBJ",
            "köper A=Hon; köper x=böcker; läser A=Hon; läser x=böcker",
        ),
        (
            "Boken/nn/5/SUB som/hp/4/OBJ hon/pn/4/SUB skrev/vb_fin/1/ATT faller/vb_fin/0/ROOT",
            "skrev x=Boken; skrev A=hon; faller x=Boken som hon skrev",
        ),
        (
            "Jag/pn/2/SUB ber/vb_fin/0/ROOT dig/pn/2/OBJ att/ie/2/OBJ läsa/vb/4/IM",
            "ber A=Jag; ber B=dig; ber INF=att läsa; läsa A=dig",
        ),
        (
            "Han/pn/2/SUB sa/vb_fin/0/ROOT att/sn/2/OBJ vi/pn/5/SUB kommer/vb_fin/3/UK",
            "sa A=Han; sa SATS=att vi kommer; kommer A=vi",
        ),
        (
            "Vi/pn/2/SUB intresserar/vb_fin/0/ROOT oss/pn/2/OBJ för/pp/2/ADV musik/nn/4/PR",
            "intresserar A=Vi; intresserar x=för musik",
        ),
        ("Vi/pn/2/SUB tar/vb_fin/0/ROOT upp/pl/2/ADV frågan/nn/2/OBJ", "tar A=Vi; tar x=frågan"),
        ("Vi/pn/2/SUB tar/vb_fin/0/ROOT tåget/nn/2/OBJ", ""),
        ("Han/pn/4/SUB och/kn/1/CC hon/pn/2/CC möttes/vb_fin/0/ROOT", "möttes A=Han; möttes B=hon"),
        ("Men/kn/0/ROOT hon/pn/1/CC bor/vb_fin/2/CC här/ab/3/ADV", "bor A=hon; bor PLATS=här"),
        ("Huset/nn/2/SUB har/vb_fin/0/ROOT fönster/nn/2/OBJ", "har y=Huset; har x=fönster"),
        ("Hon/PRON/3/nsubj är:vara/AUX/3/cop glad/ADJ/0/root ./PUNCT/3/punct", "är A=Hon; är PRED=glad"),
    ],
    ids=lambda value: value[:25],
)
def test_swedish(swedish, lexin, tokens, expected):
    assert bracketed(lexin, tokens) == expected


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        (
            "She/PRON/2/nsubj gave:give/VERB/0/root him/PRON/2/iobj money/NOUN/2/obj",
            "gave Agent=She; gave Recipient=him; gave Theme=money",
        ),
        (
            "Money/NOUN/3/nsubj:pass was/AUX/3/aux:pass lent:lend/VERB/0/root to/ADP/5/case him/PRON/3/obl"
            " by/ADP/7/case her/PRON/3/obl on/ADP/9/case Monday/PROPN/3/obl",
            "lent Theme=Money; lent Recipient=to him; lent Agent=by her",
        ),
        (  # as spaCy's English models write it
            "Money/NOUN/3/nsubjpass was/AUX/3/auxpass lent:lend/VERB/0/ROOT to/ADP/3/dative him/PRON/4/pobj"
            " by/ADP/3/agent her/PRON/6/pobj",
            "lent Theme=Money; lent Recipient=to him; lent Agent=by her",
        ),
        (
            "the/DET/2/det money/NOUN/0/root she/PRON/4/nsubj lent:lend/VERB/2/acl:relcl",
            "lent Theme=the money; lent Agent=she",
        ),
        (
            "The/DET/2/det hammer/NOUN/3/nsubj broke:break/VERB/0/root it/PRON/3/obj",
            "broke Instrument=The hammer; broke Theme=it",
        ),
    ],
    ids=lambda value: value[:25],
)
def test_english(verbnet, tokens, expected):
    assert bracketed(verbnet, tokens) == expected


def test_each_role_says_how_it_was_found(swedish, lexin):
    steps = [
        label(lexin, f"{subject}/2/SUB kommer/vb_fin/0/ROOT")[1][0]
        for subject in ("Hon/pn", "Rapporten/nn", "Dessa/pn")
    ]
    assert [(each.step, each.frame) for each in steps] == [
        ("pronoun", "x/A &"),
        ("wordnet", "x/A &"),
        ("first frame", "x/A &"),
    ]
    assert steps[0].confidence == 1 and steps[2].confidence == 0.5
