"""Small trees and frame lexicons, written for these tests."""

from semtag.roles.treebank import read_trees

LEXIN = """LEXIN - SVENSKA ORD: Valenslexikon
A, B = personer; x = saker; & = uppslagsordet
A & x
utarbetar, inrättar, läser, skriver, tar upp, har, köper
x/A &
kommer, faller
A/x & att + INF
kommer
A & B x
ger
A & x till/ åt B
ger
A & (på B/x)
väntar
A & att+SATS
säger
A & (att) + INF
försöker
A & B (att) + INF
ber
A & sig för x
intresserar
A och B &
möts
A/x & + PLATS
bor, är
A/x & + PRED
är
& (på B)
arg
"""

VERBNET = """<VNCLASS ID="{name}"><MEMBERS>{members}</MEMBERS><THEMROLES>
<THEMROLE type="Agent"><SELRESTRS><SELRESTR Value="+" type="animate"/></SELRESTRS></THEMROLE>
</THEMROLES><FRAMES>{frames}</FRAMES><SUBCLASSES>{subclasses}</SUBCLASSES></VNCLASS>"""


def verbnet_frame(syntax):
    def element(word):
        if word == "V":
            return "<VERB/>"
        return f'<NP value="{word}"/>' if word[0].isupper() else f'<PREP value="{word}"/>'

    return f'<FRAME><DESCRIPTION primary=""/><SYNTAX>{"".join(map(element, syntax.split()))}</SYNTAX></FRAME>'


def write_verbnet(folder):
    """The classes of Swier and Stevenson's first table, and one with a subclass."""
    folder.mkdir(parents=True, exist_ok=True)
    dative = (
        '<VNSUBCLASS ID="give-13.1-1"><MEMBERS><MEMBER name="give" wn=""/></MEMBERS>'
        f"<FRAMES>{verbnet_frame('Agent V Recipient Theme')}</FRAMES></VNSUBCLASS>"
    )
    for name, verbs, frames, subclasses in [
        ("give-13.1", ["lend"], ["Agent V Theme to Recipient", "Agent V Theme"], dative),
        (
            "break-45.1",
            ["break"],
            ["Agent V", "Agent V Theme", "Instrument V Theme", "Agent V Recipient Theme"],
            "",
        ),
        ("admire-31.2", ["admire"], ["Experiencer V Stimulus", "Pivot V Stimulus"], ""),
        ("admire-31.3", ["admire"], ["Pivot V Stimulus for Attribute"], ""),
    ]:
        members = "".join(f'<MEMBER name="{verb}" wn=""/>' for verb in verbs)
        text = VERBNET.format(
            name=name, members=members, frames="".join(map(verbnet_frame, frames)), subclasses=subclasses
        )
        (folder / f"{name}.xml").write_text(text)
    return folder


def malt(tokens):
    """ "Hon/pn/2/SUB läser/vb_fin/0/ROOT" as the paper's five columns."""
    rows = ("\t".join([str(number), *token.split("/")]) for number, token in enumerate(tokens.split(), 1))
    return "\n".join(rows) + "\n\n"


def conllu(tokens):
    """ "She/PRON/2/nsubj gave:give/VERB/0/root" as CoNLL-U. A fifth part holds the features."""
    rows = []
    for number, token in enumerate(tokens.split(), 1):
        word, tag, head, relation, *features = token.split("/")
        form, _, lemma = word.partition(":")
        rows.append(
            [str(number), form, lemma or form, tag, "_", *(features or "_"), head, relation, "_", "_"]
        )
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"


def tree(tokens):
    is_universal = tokens.split("/")[1].isupper()
    text, file_format = (conllu(tokens), "conllu") if is_universal else (malt(tokens), "malt")
    (sentence,) = read_trees(text.splitlines(), file_format)
    return sentence


PSYCHOLOGISTS = "Psykologerna/nn/2/SUB utarbetar/vb_fin/0/ROOT förfinade/jj/4/ATT test/nn/2/OBJ ./mad/2/IP"
REPORT = "Rapporten/nn/2/SUB kommer/vb_fin/0/ROOT från/pp/2/ADV en/dt/5/DET undersökning/nn/3/PR"
COUNCIL = (
    "Ett/dt/3/DET statligt/jj/3/ATT lekråd/nn/4/SUB kommer/vb_fin/0/ROOT att/ie/4/VC inrättas/vb/5/IM"
    " under/pp/6/ADV 1971/rg/7/PR"
)
