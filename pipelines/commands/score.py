"""`mtassay score`: scores, intervals and paired tests for output files; no project or Dagster."""

import sys
from pathlib import Path
from typing import Any

import click

from mtassay.core.errors import InputError
from mtassay.metrics.registry import BUILT_IN, canonical, metric_class
from mtassay.metrics.settings import SMOOTHING, TOKENISERS, WordLists
from mtassay.models.settings import ModelSettings
from pipelines.options import FILE, FOLDER, encoding_option, format_option, references_option
from pipelines.printing import print_rows

P_DECIMALS = 4
DECIMALS = 2
# The same as sacrebleu's, for scripts that read the output of its -b.
SCORE_ONLY_DECIMALS = 1
RESAMPLES = click.IntRange(1, 1_000_000)


def flag(*names: str, help: str) -> Any:
    return click.option(*names, is_flag=True, default=None, help=help)


@click.command()
@click.argument("hypotheses", metavar="[HYP]...", nargs=-1, type=click.Path(path_type=Path))
@references_option
@click.option("-s", "--source", type=FILE, help="The source text, which comet and labse read.")
@click.option(
    "-m",
    "--metrics",
    multiple=True,
    metavar="METRIC,...",
    help=f"Any of {', '.join(BUILT_IN)}.  [default: bleu,chrf,ter]",
)
@click.option("-l", "--language", metavar="en-sk", help="The languages, to choose tokenisers.")
@flag("--segments", help="Print each segment's scores instead.")
@flag("--score-only", "-b", help="Print only the scores, one a line.")
@click.option("-w", "--width", type=click.IntRange(0, 17), help="Decimals.  [default: 2; -b: 1]")
@format_option
@encoding_option
@click.option("--comet-model", metavar="NAME_OR_PATH", help=f"[default: {ModelSettings().comet}]")
@flag("--confidence", "-ci", help="Add a bootstrapped mean and half its 95% interval.")
@flag("--paired-ar", "-par", help="Test against the first system by approximate randomisation.")
@flag("--paired-bs", "-pbs", help="Test against the first system by the paired bootstrap.")
@click.option("--paired-ar-n", "trials", type=RESAMPLES, default=10_000, show_default=True)
@click.option(
    "--paired-bs-n", "--confidence-n", "samples", type=RESAMPLES, default=1000, show_default=True
)
@click.option(
    "--tokenize",
    "-tok",
    type=click.Choice(TOKENISERS, case_sensitive=False),
    help="BLEU's tokeniser.  [default: by language]",
)
@flag("--lowercase", "-lc", help="BLEU ignores case.")
@click.option(
    "--smooth-method", type=click.Choice(list(SMOOTHING)), help="For BLEU.  [default: exp]"
)
@click.option("--smooth-value", "-sv", type=float, help="[default: floor 0.1, add-k 1]")
@click.option("--chrf-char-order", "-cc", type=int, help="Longest character n-gram.  [default: 6]")
@click.option("--chrf-word-order", "-cw", type=int, help="Word n-grams.  [default: 0; chrf++: 2]")
@click.option("--chrf-beta", type=float, help="The weight of recall.  [default: 2]")
@flag("--chrf-lowercase", help="chrF ignores case.")
@flag("--chrf-whitespace", help="chrF counts spaces.")
@flag("--ter-case-sensitive", help="TER, WER and PER keep case.")
@flag("--ter-no-punct", help="TER, WER and PER drop punctuation.")
@flag(
    "--ter-normalized/--no-ter-normalized",
    help="TER, WER and PER split off punctuation.  [default: for zh, ja]",
)
@flag(
    "--ter-asian-support/--no-ter-asian-support",
    help="TER, WER and PER split Chinese characters.  [default: for zh, ja]",
)
@click.option("--wordnet", type=FOLDER, help="English synonyms, for terp and meteor.")
@click.option("--thesaurus", type=FILE, help="A MyThes .dat thesaurus, for terp and meteor.")
@click.option("--paraphrases", type=FILE, help="A phrase table or PPDB file, for terp.")
@click.option("--stop-words", type=FILE, help="Words that terp does not shift by themselves.")
def command(
    hypotheses: tuple[Path, ...],
    references: tuple[Path, ...],
    source: Path | None,
    metrics: tuple[str, ...],
    language: str | None,
    segments: bool,
    score_only: bool,
    width: int | None,
    form: str,
    encoding: str | None,
    comet_model: str | None,
    confidence: bool,
    paired_ar: bool,
    paired_bs: bool,
    trials: int,
    samples: int,
    **options: Any,
) -> None:
    """Score files of outputs, or standard input, against references.

    \b
        mtassay score google.txt deepl.txt -r ref.txt -l en-sk --paired-ar
    """
    from mtassay.metrics import arguments, result_rows, scoring
    from mtassay.metrics.input_files import read_parallel
    from mtassay.text.languages import parse_languages

    # sacrebleu's users write `-m bleu chrf`, which leaves a metric among the files.
    metric_arguments = [path for path in hypotheses if metrics and _is_metric(path)]
    paths = [path for path in hypotheses if path not in metric_arguments]
    names = arguments.metric_names(
        [*metrics, *map(str, metric_arguments)] or scoring.DEFAULT_METRICS
    )
    names = [*map(canonical, names), *(["comet"] if comet_model else [])]
    if not paths and sys.stdin.isatty():
        raise click.UsageError("Name a file of outputs, or pipe one in.")
    if paired_ar and paired_bs:
        raise click.UsageError("Choose --paired-ar or --paired-bs.")
    if (confidence or paired_ar or paired_bs) and (segments or score_only):
        raise click.UsageError("Intervals and tests work with neither --segments nor -b.")

    languages = parse_languages(language)
    systems, streams, sources, target = read_parallel(
        paths, references, source, languages, encoding
    )
    if not streams and any(
        m.needs_reference and m.evidence == "lexical" for m in map(metric_class, names)
    ):
        raise click.UsageError("Give a reference with -r FILE.")
    if (paired_ar or paired_bs) and len(systems) == 1:
        raise click.UsageError("A paired test needs a baseline and at least one more system.")
    if options["wordnet"] and (target or "").partition("_")[0] != "en":
        raise click.UsageError("--wordnet is only for English: give -l en, or use --thesaurus.")
    options["matching"] = {name: options.pop(name) for name in WordLists.__struct_fields__}
    scores = scoring.score(
        systems,
        streams,
        names,
        target,
        source=sources,
        models=ModelSettings(comet=comet_model) if comet_model else None,
        **{name: value for name, value in options.items() if value is not None},
    )
    if segments:
        rows = result_rows.segment_rows(scores)
    else:
        rows = result_rows.system_rows(
            scores,
            samples=samples if confidence or paired_bs else 0,
            paired_bootstrap=paired_bs,
            trials=trials if paired_ar else 0,
        )
    if width is None:
        width = SCORE_ONLY_DECIMALS if score_only else DECIMALS
        # A score on a narrower scale than 0 to 100 needs all its decimals.
        narrow = [found.metric.decimals() for found in scores.metrics if found.metric.point() < 1]
        width = max(narrow, default=width)
    _print(rows, "scores" if score_only else form, width)


def _is_metric(path: Path) -> bool:
    try:
        return not path.exists() and bool(canonical(str(path)))
    except InputError:
        return False


def _print(rows: list[dict[str, Any]], form: str, width: int) -> None:
    if form == "scores":
        lines = ("" if row["score"] is None else f"{row['score']:.{width}f}" for row in rows)
        click.echo("\n".join(lines))
        return
    if form == "table":
        rows = [{name: _round(name, cell, width) for name, cell in row.items()} for row in rows]
    print_rows(list(rows[0]), (list(row.values()) for row in rows), form, width)


def _round(column: str, cell: Any, width: int) -> Any:
    if not isinstance(cell, float):
        return cell
    if column == "p_value":
        return f"{max(cell, 10**-P_DECIMALS):.{P_DECIMALS}f}"
    return round(cell, width)
