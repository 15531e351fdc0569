"""The manual's links lead somewhere, its commands exist, and its self-contained examples run."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import orjson
import pytest

from semtag import Trainer
from semtag.roles.install import install_frames
from semtag_services.cli import semtag
from semtag_services.demo import SAMPLES
from semtag_services.stack.servers import free_port
from tests.wordnet.installed import installed

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    return re.findall(rf"^```(?:{'|'.join(languages)})\n(.*?)^```", page.read_text(), re.M | re.S)


def commands(page):
    """A page's semtag commands, less those that need a server, a download or a wordnet that we lack."""
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    ours = (line for line in lines if re.match(r"(echo .*\| )?semtag ", line))
    return "\n".join(line for line in ours if not re.search("semtag (up|install)|--lang fr", line))


@every_page
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


@every_page
def test_commands_and_options_exist(page):
    code = "\n".join([*blocks(page, "sh", "console"), *re.findall(r"`([^`\n]+)`", page.read_text())])
    for line in re.findall(r"(?:^|\| |\$ |bin/)semtag (\w[^#|\n]*)", code, re.M):
        command, words = semtag, shlex.split(line.rstrip("\\"))
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            command = command.get_command(click.Context(command), words.pop(0).rstrip("\\"))
            assert command, line
        known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= {*known, "--help"}, line
    for module in re.findall(r"python -m ((?:benchmarks|training)\.\w+)", code):
        assert (ROOT / module.replace(".", "/")).with_suffix(".py").exists()


def run(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path}
    result = subprocess.run(script, cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("name", ["README", "python", "methods", "models", "paper", "output", "text"])
def test_examples_run(name, tmp_path):
    page = next(page for page in PAGES if page.stem == name)
    shutil.copy(SAMPLES, tmp_path / "news.jsonl")
    (tmp_path / "article.txt").write_text("The bank raised its fees.")
    if name == "output":
        pytest.importorskip("en_core_web_md")
        Trainer(method="fast").train(["The bank closed."], tmp_path / "news-model")
    scripts = ["sh", "-ec", commands(page)], [sys.executable, "-c", "\n".join(blocks(page, "python"))]
    printed = [run(script, tmp_path) for script in scripts]
    assert any(printed)


def test_the_german_example_runs(shared, tmp_path):
    installed("de", shared)
    assert '"lemma":"erhöhen"' in run(["sh", "-ec", commands(ROOT / "docs" / "languages.md")], tmp_path)


def test_the_roles_example_prints_what_it_shows(shared, tmp_path):
    pytest.importorskip("sv_core_news_md")
    installed("sv", shared)
    install_frames("sv", shared / "roles")
    command, shown = blocks(ROOT / "docs" / "roles.md", "console")[0].rpartition("$ ")[2].split("\n", 1)
    assert run(["sh", "-ec", command], tmp_path).split() == shown.split()


def test_the_web_examples_answer(start_service, tmp_path):
    port = free_port()
    start_service("web", web_port=port)
    lines = blocks(ROOT / "docs" / "web.md", "sh")[0].replace("18080", str(port)).splitlines()
    tagged, found = (orjson.loads(run(["sh", "-ec", f"{line} --fail"], tmp_path)) for line in lines)
    assert tagged["senses"][0]["lemma"] == "bank"
    assert "vehicle" in str(found)
