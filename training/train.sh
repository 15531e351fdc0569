#!/bin/sh
# Remake the shipped weights in semtag/text/data/ (about 12 minutes on one core).
# Usage: training/train.sh DATA, where DATA has the folders news/ and ud/. Needs spaCy's three models.
set -eu
news=$1/news ud=$1/ud
taught=$(mktemp)
trap 'rm -f "$taught"' EXIT

# The examples are read twice: they alone show how WordNet draws its lines between parts of speech.
python -m training.teach en_core_web_md 2000000 "$news/en-bbc.jsonl.xz" \
    "$news/en-onestop-advanced.jsonl.xz" "$news/en-allsides.jsonl.xz" examples examples >"$taught"
python -m training.perceptron en semtag/text/data/en.npz "$taught" "$ud/en_ewt-ud-train.conllu.xz"

python -m training.teach de_core_news_md 1200000 "$news/de-wikinews.jsonl.xz" \
    "$news/de-fang-mainstream.jsonl.xz" >"$taught"
python -m training.perceptron de semtag/text/data/de.npz "$taught" "$ud/de_gsd-ud-dev.conllu.xz"

python -m training.teach sv_core_news_md 1000000 "$news/sv-leipzig-sentences.txt.xz" \
    "$news/sv-ntrex.jsonl.xz" >"$taught"
python -m training.perceptron sv semtag/text/data/sv.npz "$taught" "$ud/sv_talbanken-ud-dev.conllu.xz"
