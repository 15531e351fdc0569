"""`semtag roles`: who did what to whom, in trees or raw text."""

import sys
from pathlib import Path

import click

from . import options


@click.command()
@options.files
@click.option(
    "--frames", type=options.EXISTING_PATH, help="Lexin's valency list, or VerbNet.  [default: the installed]"
)
@click.option("--lang", type=click.Choice(["en", "sv"]), help="[default: that of the frames, or detect it]")
@click.option(
    "--method",
    type=click.Choice(["bootstrap", "paper"]),
    default="bootstrap",
    show_default=True,
    help="paper is Floderus's system for Swedish, with its faults.",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["jsonl", "malt", "conllu", "text"]),
    help="malt is the paper's six columns.  [default: text on a terminal, else jsonl]",
)
@click.option("--model", metavar="DIR|redis://…", help="Learned counts for choosing senses.")
@click.option("--wordnet", "wordnets", multiple=True, type=options.EXISTING_PATH, help="Use this wordnet.")
@click.option("--spacy-model", help="Parse raw text with this spaCy pipeline.")
def command(
    files: tuple[Path, ...],
    input_format: str | None,
    text_field: str,
    frames: Path | None,
    lang: str | None,
    method: str,
    output_format: str | None,
    model: str | None,
    wordnets: tuple[Path, ...],
    spacy_model: str | None,
) -> None:
    """Label semantic roles in the paper's five columns, CoNLL-U, or raw text."""
    from semtag.errors import DocumentError
    from semtag.formats.passages_in import read_passages
    from semtag.formats.passages_out import FORMATS
    from semtag.role_corpus import CorpusLabeller
    from semtag.roles.install import load_frames, read_frames

    given = read_frames(frames) if frames else None
    if given and lang not in (None, given.lang):
        raise click.UsageError(f"{frames} is {given.name}, which is not for --lang {lang}")
    lang = given.lang if given else "sv" if method == "paper" and not lang else lang
    if method == "paper" and lang != "sv":
        raise click.UsageError("--method paper is for Swedish and Lexin")
    if (wordnets or spacy_model) and not lang:
        raise click.UsageError("--wordnet and --spacy-model need --lang")

    passages, failed = [], False
    for item in read_passages(files, lang, input_format, text_field, wordnets):
        if isinstance(item, DocumentError):
            _say(str(item))
            failed = True
        else:
            passages.append(item)

    for language in sorted({str(passage.document.lang) for passage in passages}):
        lexicon = given if given and given.lang == language else load_frames(language)
        for rejected in lexicon.rejected if lexicon is given else ():
            _say(f"{frames}:{rejected}")
        if language == lang:
            labeller = CorpusLabeller(lexicon, model=model, wordnets=wordnets, spacy_model=spacy_model)
        else:
            labeller = CorpusLabeller(lexicon, model=model)
        own = [passage for passage in passages if passage.document.lang == language]
        if method == "paper":
            _report_paper(labeller.label_as_paper(own))
        else:
            labeller.label(own)

    render = FORMATS[output_format or ("text" if sys.stdout.isatty() else "jsonl")]
    sys.stdout.buffer.writelines(render(passage).encode() for passage in passages)
    sys.stdout.flush()
    if failed:
        sys.exit(1)


def _say(message: str) -> None:
    click.echo(f"semtag: {message}", err=True)


def _report_paper(counts: dict[str, int]) -> None:
    from semtag.roles.paper import PUBLISHED

    click.echo(f"{'':24}{'here':>8}{'published':>11}", err=True)
    for name, count in counts.items():
        click.echo(f"{name:24}{count:8,}{PUBLISHED[name]:11,}", err=True)
    click.echo(
        "The published counts are for Talbanken, with a Lexin that had inflected forms and other frames.\n"
        "Here the last threshold, 0.01, labels any sentence with a noun under a known verb (docs/roles.md).",
        err=True,
    )
