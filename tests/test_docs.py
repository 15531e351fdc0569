"""The manual's links lead somewhere, its commands exist, and its self-contained examples run."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import click
import pytest

from semtag_services.cli import semtag

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    return re.findall(rf"^```(?:{'|'.join(languages)})\n(.*?)^```", page.read_text(), re.M | re.S)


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


@pytest.mark.parametrize(
    "name", ["README.md", "docs/python.md", "docs/methods.md", "docs/models.md", "docs/paper.md"]
)
def test_examples_run(name, tmp_path):
    shutil.copy(files("semtag_services") / "data" / "samples.jsonl", tmp_path / "news.jsonl")
    (tmp_path / "article.txt").write_text("The bank raised its fees.")
    commands = [line for block in blocks(ROOT / name, "sh") for line in block.splitlines()]
    scripts = (
        ["sh", "-ec", "\n".join(line for line in commands if re.match(r"(echo .*\| )?semtag (?!up)", line))],
        [sys.executable, "-c", "\n".join(blocks(ROOT / name, "python"))],
    )
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    results = [
        subprocess.run(script, cwd=tmp_path, env=environment, capture_output=True) for script in scripts
    ]
    assert [result.stderr for result in results if result.returncode] == []
    assert any(result.stdout for result in results)
