"""semtag model"""

import json

import pytest
from click.testing import CliRunner

from semtag.counts.pairs import PairCounts
from semtag.counts.store import Move, open_store
from semtag.counts.table import Table, TableSpec
from semtag.errors import ModelError, SemtagError
from semtag.trainer import Trainer
from semtag.wordnet import load_lexicon
from semtag_services.cli.model import command
from tests.counts.samples import count, delta, model_of, text_hash


def run(*arguments, **environment):
    result = CliRunner().invoke(command, map(str, arguments), env=environment, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_info(redis_url):
    count(open_store(redis_url), [1, 2])
    model = model_of([1, 2])
    report = json.loads(run("info", "--json", SEMTAG_MODEL=redis_url))
    expected = {
        "documents": 2,
        "pairs": model.pairs,
        "bytes": model.nbytes,
        "version": 2,
        "checksum": model.checksum(),
    }
    assert {key: report[key] for key in expected} == expected
    assert "recipe     method=fast, window=10" in run("info", "--model", redis_url)


def test_export_and_roll_back(redis_url, tmp_path):
    store = open_store(redis_url)
    with pytest.raises(ModelError, match="holds no counts yet"):
        run("export", tmp_path, "--model", redis_url)
    store.add(delta(1), [text_hash(1)], [Move("p", None, 1)])
    run("export", tmp_path, "--model", redis_url)
    store.add(delta(2), [text_hash(2)], [Move("p", 1, 2)])
    with pytest.raises(ModelError, match="already holds a model"):
        run("export", tmp_path, "--model", redis_url)
    assert "trainers go on from where they were" in run("import", tmp_path, "--model", redis_url)
    assert (store.load().tables, store.positions()) == (delta(1), {"p": 2})
    run("import", tmp_path, "--model", redis_url, "--rewind")
    assert store.positions() == {"p": 1}


def test_an_import_is_pruned_only_when_asked(redis_url, tmp_path):
    count(open_store(redis_url, budget=100_000), [1])
    count(open_store(tmp_path), [2], size=20_000)
    with pytest.raises(ModelError, match=r"needs a budget of \d+ kB, and the store's is 100 kB"):
        run("import", tmp_path, "--model", redis_url)
    run("import", tmp_path, "--model", redis_url, "--budget", "200kB")
    assert open_store(redis_url).load().tables["en.senses"].pruned
    run("import", tmp_path, "--model", redis_url, "--budget", "1MB")
    assert open_store(redis_url).load().tables == delta(2, 20_000)


def test_pair(tmp_path):
    lexicon = load_lexicon("en")
    bank, money = lexicon.find_class("bank.n.02"), lexicon.find_class("money.n.01")
    pairs = PairCounts.from_triples([min(bank, money)], [max(bank, money)], [2])
    totals = PairCounts.from_triples([0, 0, 2], [bank, money, 0], [4, 8, 64])  # of 64 windows
    spec = TableSpec("en.paper", "en", lexicon.fingerprint, {"method": "paper"})
    open_store(tmp_path).add({spec.name: Table(spec, 1, pairs, totals)}, [])
    report = json.loads(run("pair", "i81364", "money.n.01", "--model", tmp_path, "--json"))
    assert (report["count"], report["P"], report["MI"]) == (2, 0.25, 2)
    with pytest.raises(SemtagError, match="no class bank:"):
        run("pair", "bank", "money.n.01", "--model", tmp_path)


def test_pair_of_a_taught_table(tmp_path):
    Trainer("en", method="fast").train(["The bank lent money to the village."], tmp_path)
    report = json.loads(run("pair", "entity.n.01", "lend.v.01", "--model", tmp_path, "--json"))
    assert report["table"] == "en.senses"
    assert report["count"] > 0
    assert json.loads(run("pair", "bank.n.02", "zebra.n.01", "--model", tmp_path, "--json"))["count"] == 0
