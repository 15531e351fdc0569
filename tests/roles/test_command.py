import gzip

import orjson
import pytest
from click.testing import CliRunner

from semtag_services.cli.roles import command
from tests.roles.samples import COUNCIL, PSYCHOLOGISTS, REPORT, conllu, malt

GIFT = conllu("She/PRON/2/nsubj gave:give/VERB/0/root him/PRON/2/iobj the/DET/5/det money/NOUN/2/obj")


@pytest.fixture
def run(swedish, lexin_file):
    def run(text, *options, frames=lexin_file):
        arguments = ["--frames", str(frames), *options] if frames else list(options)
        return CliRunner().invoke(command, arguments, input=text, catch_exceptions=False)

    return run


def records(result):
    return [orjson.loads(line) for line in result.stdout.splitlines()]


def sixth_column(result):
    return [
        [line.split("\t")[5] for line in block.splitlines()] for block in result.stdout.split("\n\n")[:-1]
    ]


def test_json_lines(run):
    (record,) = records(run(gzip.compress(malt(PSYCHOLOGISTS).encode())))
    assert (record["id"], record["lang"], record["text"]) == (
        "1",
        "sv",
        "Psykologerna utarbetar förfinade test .",
    )
    assert record["roles"][1] == {
        "field": "text",
        "start": 23,
        "end": 37,
        "text": "förfinade test",
        "role": "x",
        "head": {"start": 33, "end": 37},
        "verb": {"start": 13, "end": 22, "lemma": "utarbetar"},
        "slot": "object",
        "frame": "A & x",
        "confidence": 1,
        "step": "frame",
    }


def test_six_columns_keep_a_malformed_tree_in_its_place(run):
    text = malt(PSYCHOLOGISTS) + malt("Hon/pn/2/SUB läser/vb_fin/1/OBJ") + malt(REPORT)
    result = run(text, "--format", "malt")
    assert sixth_column(result) == [["A", "", "", "x", ""], ["", ""], ["x", "", "", "", ""]]
    assert (result.stderr, result.exit_code) == ("semtag: <stdin>:7: the sentence has no root\n", 1)
    assert run(result.stdout, "--format", "malt").stdout == result.stdout


def test_the_papers_method_has_its_faults_and_prints_its_counts(run):
    result = run(
        malt(PSYCHOLOGISTS) + malt("Huset/nn/2/SUB är/vb_fin/0/ROOT"), "--method", "paper", "--format", "malt"
    )
    assert [labels[0] for labels in sixth_column(result)] == ["A", "A"]
    assert result.stderr.splitlines()[3].split() == ["labelled", "by", "rule", "1", "640"]


def test_conllu_keeps_its_lines_and_can_be_read_again(run, verbnet_folder):
    result = run("# sent_id = gift\n" + GIFT, "--format", "conllu", frames=verbnet_folder)
    identity, comment, *rows = result.stdout.strip().splitlines()
    assert identity == "# sent_id = gift"
    assert [row.rpartition("\t")[0] for row in rows] == [
        row.rpartition("\t")[0] for row in GIFT.strip().split("\n")
    ]
    assert [row.split("\t")[9] for row in rows] == [
        "Role=Agent:2",
        "_",
        "Role=Recipient:2",
        "_",
        "Role=Theme:2",
    ]
    assert orjson.loads(comment.removeprefix("# roles = "))[2]["span"] == [4, 5]
    assert run(result.stdout, "--format", "conllu", frames=verbnet_folder).stdout == result.stdout


def test_five_columns_give_the_same_roles_after_conversion_to_conllu(run):
    converted = run(malt(COUNCIL), "--format", "conllu").stdout
    assert records(run(converted)) == records(run(malt(COUNCIL)))


def test_sound_trees_are_a_success(run):
    assert run(malt(REPORT)).exit_code == 0


def test_raw_swedish(run):
    pytest.importorskip("sv_core_news_md", reason="spaCy's Swedish model is not installed")
    result = run("Psykologerna utarbetar nya test. Rapporten kommer i morgon.", "--format", "text")
    assert result.stdout.splitlines() == [
        "Psykologerna utarbetar nya test.",
        "  utarbetar: [A Psykologerna] [x nya test]",
        "Rapporten kommer i morgon.",
        "  kommer: [x Rapporten]",
    ]


def test_raw_english_beside_a_language_without_frames(run, english_parser, installed_verbnet):
    text = '{"id": "a", "text": "The money was given to the farmer by the bank.", "desk": 1}\n'
    text += '{"lang": "fr", "text": "Oui"}'
    result = run(text, frames=None)
    (record,) = records(result)
    assert {role["role"]: role["text"] for role in record["roles"]} == {
        "Theme": "The money",
        "Recipient": "to the farmer",
        "Agent": "by the bank",
    }
    assert record["meta"] == {"desk": 1}
    assert result.exit_code == 1 and result.stderr.startswith("semtag: <stdin>:2: ")


def test_a_withdrawal_is_passed_on(run):
    result = run('{"id": "a", "status": "canceled"}\n', frames=None)
    assert [(record["status"], record["roles"]) for record in records(result)] == [("canceled", [])]


@pytest.mark.parametrize("sign", ",;")
def test_trees_from_a_spreadsheet_are_not_taken_for_text(run, sign):
    result = run(malt(PSYCHOLOGISTS).replace("\t", sign))
    assert result.exit_code == 1
    assert "save them with tabs" in result.stderr
