"""The accuracy figures of docs/quality.md: `python -m tests.quality.accuracy`."""

import random
from collections import defaultdict

import pandas as pd

from benchmarks.harness import DATA, lines
from mtassay import check
from mtassay.quality.settings import QualitySettings
from tests.quality.injection import ERRORS, recall

REFERENCES = [
    *(f"flores/corpora/devtest.en-{language}" for language in ("sk", "it", "el", "ar")),
    *(f"ntrex/corpora/newstest2019.en-{language}" for language in ("sk", "de")),
    "wmt16/corpora/newstest2016.en-de",
]
ONLY_AGREEMENT = QualitySettings(
    disable=("misspelling", "casing", "whitespace", "typographical", "duplication", "address")
)


def professional_texts(data):
    """The name, language, segments and sources of each reference, and of each English source."""
    for corpus in REFERENCES:
        name, language = corpus.split("/")[0], corpus[-2:]
        sources = lines(data / corpus / "source.txt")
        yield name, language, lines(data / corpus / "references/ref.txt"), sources
        if language == "sk" or name == "wmt16":
            yield name, "en", sources, None


def clean_shares(texts, language, sources):
    """The shares of segments with no major or critical finding, and with none at all."""
    findings = check(texts, language, sources).findings
    serious = {finding.segment for finding in findings if finding.severity != "minor"}
    return 1 - len(serious) / len(texts), 1 - len({f.segment for f in findings}) / len(texts)


def treebank(paths):
    """The tokens of some CoNLL-U files, a sentence to a segment."""
    rows, segment = [], 0
    for line in (line for path in paths for line in lines(path)):
        cells = line.split("\t")
        if cells[0].isdigit():
            segment += cells[0] == "1"
            rows.append((segment, int(cells[0]), *cells[1:4], cells[5], int(cells[6]), cells[7]))
    columns = ["segment", "position", "word", "lemma", "upos", "features", "head", "relation"]
    return pd.DataFrame(rows, columns=columns)


def disagreeing(tokens):
    """The segments in which the agreement check finds something."""
    widths = tokens["word"].str.len() + 1
    ends = widths.groupby(tokens["segment"]).cumsum()
    texts = tokens.groupby("segment")["word"].agg(" ".join)
    placed = tokens.assign(start=ends - widths, end=ends - 1)
    return {f.segment for f in check(texts, "sk", tokens=placed, settings=ONLY_AGREEMENT).findings}


def agreement(data):
    """The share of sentences with a false alarm, and the recall of swapped adjectives.

    One adjective of a sentence is swapped for another form of it that the treebank has.
    """
    tokens = treebank(sorted((data / "oracles/ud_slovak").glob("*.conllu")))
    alarms = disagreeing(tokens)
    adjectives = tokens[(tokens["upos"] == "ADJ") & (tokens["relation"] == "amod")]
    forms = defaultdict(list)
    for row in adjectives.itertuples():
        forms[row.lemma].append((row.word.lower(), row.features))
    rng, swapped = random.Random(1), set()
    for row in adjectives.sample(frac=1, random_state=1).itertuples():
        others = [form for form in forms[row.lemma] if _differ(form, row)]
        if others and row.segment not in swapped | alarms:
            tokens.loc[row.Index, ["word", "features"]] = rng.choice(others)
            swapped.add(row.segment)
    return len(alarms) / tokens["segment"].max(), len(disagreeing(tokens) & swapped) / len(swapped)


def _differ(form, row):
    """Another degree of comparison, or another spelling, would still agree."""
    changed = set(form[1].split("|")) ^ set(row.features.split("|"))
    return form[0] != row.word.lower() and any(
        f.startswith(("Case", "Gend", "Numb")) for f in changed
    )


def mqm_precision(data):
    """For mtassay and pofilter: findings, and the shares that annotators' errors confirm."""
    from benchmarks.quality import pofilter

    folder = data / "ted_mqm/corpora/ted.en-de"
    sources, marked = lines(folder / "source.txt"), defaultdict(list)
    for error in pd.read_csv(folder / "errors.csv").dropna(subset="category").itertuples():
        marked[error.system, error.segment].append((error.start, error.end))
    ours, theirs, base = [], [], []
    for path in [*sorted(folder.glob("engines/*")), folder / "references/ref.txt"]:
        texts = lines(path)
        for found in check(texts, "de", sources, articles=lines(folder / "docs.txt")).findings:
            spans = marked[path.stem, found.segment]
            touches = any(start <= found.end and end >= found.start for start, end in spans)
            ours.append({"check": found.check, "span": touches, "segment": bool(spans)})
        for segment, failures in enumerate(pofilter(sources, texts, "de"), 1):
            base.append(bool(marked[path.stem, segment]))
            theirs += [{"check": name, "segment": base[-1]} for name in failures]
    return pd.DataFrame(ours), pd.DataFrame(theirs), sum(base) / len(base)


def main():
    hits = defaultdict(list)
    for name, language, texts, sources in professional_texts(DATA):
        for given in [sources, None] if sources else [None]:
            shares = clean_shares(texts, language, given)
            print(
                name, language, "with source" if given else "alone", *(f"{s:.1%}" for s in shares)
            )
        for kind, generators in ERRORS.items():
            if (kind == "inconsistency" and language != "en") or (kind == "number" and not sources):
                continue
            size = len(texts) if kind == "inconsistency" else 400
            for inject in generators:
                results = recall(inject, kind, texts[:size], language, sources and sources[:size])
                hits[kind, language] += [found for _, found in results]
    for (kind, language), found in sorted(hits.items()):
        print(kind, language, f"{sum(found) / max(len(found), 1):.1%} of {len(found)}")
    print("agreement: false alarms {:.2%}, recall {:.1%}".format(*agreement(DATA)))
    *tools, base = mqm_precision(DATA)
    print(f"ted_mqm: {base:.1%} of segments have an error")
    for findings in tools:
        print(len(findings), findings.drop(columns="check").mean().round(3).to_dict())
        print(findings.groupby("check").agg(["size", "mean"]).round(2))


if __name__ == "__main__":
    main()
