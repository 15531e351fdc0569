"""Semantic roles: coverage, person or thing, English accuracy, threshold schedules and speed.

python -m benchmarks.roles [--part dev|test] [--speed]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from benchmarks import roles_gold as gold
from benchmarks.roles_gold import Matched, PersonItem, ratio
from semtag.roles.backoff import Round, falling
from semtag.roles.install import read_frames
from semtag.roles.labels import label_corpus
from semtag.roles.paper import PUBLISHED, label_as_paper

SCHEDULES = {  # the rounds, and how many levels they may use
    "from 8 by 0.5 (default)": (falling(), 3),
    "from 8 by 2": (falling(step=2), 3),
    "from 2 by 0.1": (falling(2, 0.1), 3),
    "0 at once": ([Round(0, 1)], 3),
    "fixed at 2": ([Round(2, 2)] * 5, 3),
    "from 8 by 0.5, no backoff": (falling(), 1),
    "0 at once, no backoff": ([Round(0, 1)], 1),
}
PERSON_SYSTEMS: dict[str, Callable[[PersonItem], bool]] = {
    "always A": lambda item: True,
    "always x": lambda item: False,
    "17 pronouns": lambda item: item.on_list,
    "semtag": lambda item: item.labelled,
}


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()


def coverage(swedish: Matched) -> None:
    frames = read_frames(gold.FRAMES["sv"])
    print(frames.summary(), end="\n\n")
    counts = label_as_paper(swedish.sentences, frames).counts
    rows = [[name, f"{counts[name]:,}", f"{PUBLISHED[name]:,}"] for name in PUBLISHED]
    table(["Sentences", "`--method paper`", "Published"], rows)
    print(f"By default {sum(map(bool, swedish.found)):,} of {len(swedish.found):,} sentences get a role.\n")


def person_or_thing(swedish: Matched, part: str) -> None:
    items = gold.person_items(swedish, label_corpus(swedish.found), part)
    either = [item for item in items if item.either]
    nouns = [item for item in items if item.noun]
    either_nouns = [item for item in either if item.noun]

    def accuracy(chosen: list[PersonItem], system: Callable[[PersonItem], bool]) -> str:
        return f"{ratio([item.sentence for item in chosen], 1 - gold.person_errors(chosen, system)):.1%}"

    def persons(chosen: list[PersonItem]) -> str:
        return f"{sum(item.gold for item in chosen)} of {len(chosen)}"

    table(
        [
            "",
            f"All {len(items)} labels",
            f"{len(either)} where the frame allows either",
            "Errors there",
            f"Person F1, nouns there ({persons(either_nouns)})",
            f"Person F1, all nouns ({persons(nouns)})",
        ],
        (
            [
                name,
                accuracy(items, system),
                accuracy(either, system),
                gold.person_errors(either, system).sum(),
                f"{gold.person_f1(either_nouns, system):.2f}",
                f"{gold.person_f1(nouns, system):.2f}",
            ]
            for name, system in PERSON_SYSTEMS.items()
        ),
    )
    ours, theirs = (gold.person_errors(either, PERSON_SYSTEMS[name]) for name in ("semtag", "17 pronouns"))
    print(f"Errors as a share of the list's: {ratio([item.sentence for item in either], ours, theirs):.2f}\n")


def english_roles(english: Matched) -> None:
    arguments = gold.propbank_arguments(english.sentences)
    for_slot = gold.likeliest_for_slot(english)
    systems = {
        "default roles by slot": gold.default_roles(english.sentences),
        "matcher alone, syntax only": gold.matcher_roles(
            english, lambda each: min(each.allowed) if len(each.allowed) == 1 else None
        ),
        "matcher alone": gold.matcher_roles(
            english, lambda each: min(each.frames) if len(each.frames) == 1 else None
        ),
        "matcher, then P(role \\| slot)": gold.matcher_roles(english, lambda each: for_slot(each.question)),
        "matcher, then bootstrap": gold.by_place(label_corpus(english.found)),
    }
    sentences, baseline = gold.hits(arguments, systems["default roles by slot"])
    rows = []
    for name, roles in systems.items():
        _, right = gold.hits(arguments, roles)
        answered = sum(place in roles for place, role in arguments.items() if role)
        gain = ratio(sentences, 100 * (right - baseline))
        rows.append([name, f"{ratio(sentences, right):.1%}", f"{gain:+.1f}", f"{right.sum() / answered:.1%}"])
    table(
        [f"{len(sentences):,} arguments", "Right", "Points over the default", "Right of those labelled"], rows
    )
    scored_verbs = {place[:2] for place in arguments}
    given = [place for place in systems["matcher, then bootstrap"] if place[:2] in scored_verbs]
    share = sum(place in arguments for place in given) / len(given)
    print(
        f"Of the {len(given):,} labels on PropBank's verbs, {share:.1%} are on a numbered argument's head.\n"
    )


def schedules(swedish: Matched, english: Matched, part: str) -> None:
    arguments = gold.propbank_arguments(english.sentences)
    rows = []
    for name, (rounds, depth) in SCHEDULES.items():
        in_english, in_swedish = (label_corpus(corpus.found, rounds, depth) for corpus in (english, swedish))
        items = gold.person_items(swedish, in_swedish, part)
        right = 1 - gold.person_errors(items, PERSON_SYSTEMS["semtag"])
        row = [name, f"{ratio(*gold.hits(arguments, gold.by_place(in_english))):.1%}"]
        row.append(f"{ratio([item.sentence for item in items], right):.1%}")
        for labels in (in_english, in_swedish):
            steps = [label.step for given in labels for label in given]
            answered = sum(step.startswith("backoff") for step in steps)
            row.append(f"{answered:,} of {answered + steps.count('first frame'):,}")
        rows.append(row)
    table(["Threshold", "English roles", "Person or thing", "Open slots answered, en", "sv"], rows)


def speed() -> None:
    def seconds(corpus: Path) -> float:
        command = [Path(sys.executable).with_name("semtag"), "roles", corpus, "--frames", gold.FRAMES["sv"]]
        start = time.perf_counter()
        done = subprocess.run(list(map(str, command)), capture_output=True, check=False)
        if not done.stdout:  # the status does not tell: Talbanken has malformed trees
            raise SystemExit(done.stderr.decode())
        return time.perf_counter() - start

    seconds(gold.TALBANKEN)  # fills the cache
    once = seconds(gold.TALBANKEN)
    with tempfile.TemporaryDirectory() as folder:
        repeated = Path(folder, "ten_times.txt")
        repeated.write_bytes((gold.TALBANKEN.read_bytes() + b"\n") * 10)
        ten_times = seconds(repeated)
    rows = [
        ["Talbanken", f"{once:.1f} s", "1"],
        ["ten copies", f"{ten_times:.1f} s", f"{ten_times / once:.1f}"],
    ]
    table(["`semtag roles`", "Start to exit", "Ratio"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--speed", action="store_true", help="time the command, and nothing else")
    arguments = parser.parse_args()
    if arguments.speed:
        return speed()
    swedish, english = gold.matched("sv"), gold.matched("en", arguments.part)
    coverage(swedish)
    person_or_thing(swedish, arguments.part)
    english_roles(english)
    schedules(swedish, english, arguments.part)


if __name__ == "__main__":
    main()
