"""`mtassay judge`: trains a model of which output people prefer, or applies it."""

import logging
from pathlib import Path

import click

from mtassay.core.errors import InputError
from pipelines import options
from pipelines.options import FILE, NEW_FILE
from pipelines.printing import print_rows

log = logging.getLogger("mtassay.judge")

DECIMALS = 3
TIE = "tie"
_REPORTED = (
    *("validation", "pairs", "accuracy", "mcc", "kendall_tau"),
    *("tau_gain", "tau_gain_low", "tau_gain_high", "beats_chrf"),
)


@click.group("judge")
def command() -> None:
    """Learn from human judgements which output is better, and apply that."""


@command.command()
@options.project_argument
@click.option("--to", metavar="MODEL", required=True, type=NEW_FILE, help="The file to write.")
@click.option(
    "--experiment", default="default", show_default=True, help="An entry of [[judge.experiments]]."
)
@click.option(
    "--corpus", "corpora", multiple=True, help="Repeatable.  [default: all with judgements]"
)
@options.out_option
@options.format_option
def train(
    project: Path, to: Path, experiment: str, corpora: tuple[str, ...], out: Path | None, form: str
) -> None:
    """Train a judge on a project's judgements, say how good it is, and save it.

    The file holds one model for each combination of optional inputs, such as encoders.
    """
    from mtassay.judge.cross_validation import describe_evaluation
    from mtassay.project.project import open_project
    from pipelines.judge_training import train_judge

    with open_project(project, out).out.locked():
        judge = train_judge(open_project(project, out), experiment, corpora)
    judge.save(to)
    variants = judge.header.variants
    rows = [
        [judge.header.model, ", ".join(each.needs) or None, *map(each.evaluation.get, _REPORTED)]
        for each in variants
    ]
    print_rows(["model", "needs", *_REPORTED], rows, form, DECIMALS)
    log.info("%s It is saved as %s.", describe_evaluation(variants[0].evaluation), to)


@command.command()
@click.argument("model", type=FILE)
@click.argument("a", type=FILE)
@click.argument("b", type=FILE)
@options.references_option
@click.option("-s", "--source", type=FILE, help="The source text.")
@click.option(
    "--other", "others", type=FILE, multiple=True, help="Another engine's outputs; repeatable."
)
@click.option("--encoders", is_flag=True, help="Run the encoders that it was trained with.")
@click.option("-l", "--language", metavar="en-sk", help="[default: as it was trained]")
@options.format_option
@options.encoding_option
def apply(
    model: Path,
    a: Path,
    b: Path,
    references: tuple[Path, ...],
    source: Path | None,
    others: tuple[Path, ...],
    encoders: bool,
    language: str | None,
    form: str,
    encoding: str | None,
) -> None:
    """Give each segment's probability that A is better than B.

    \b
        mtassay judge apply judge.npz google.txt deepl.txt -r ref.txt -s source.txt
    """
    from mtassay.judge.features.encoders import with_encoder_scores
    from mtassay.judge.features.outputs import Outputs
    from mtassay.judge.saved import Judge
    from mtassay.metrics.input_files import read_parallel
    from mtassay.text.languages import parse_languages

    judge = Judge.load(model)
    pair = parse_languages(judge.header.language(language))
    systems, streams, sources, target = read_parallel(
        [a, b, *others], references, source, pair, encoding
    )
    if len(systems) != len([a, b, *others]):
        raise InputError("each file of outputs must hold one system")
    if not streams or sources is None:
        raise click.UsageError("Give a reference with -r FILE, and the source with -s FILE.")
    outputs = Outputs.of_lines(target, sources, streams, systems)
    if missing := len(sources) - len(outputs):
        log.warning(
            "%d of %d segments have no reference, and are not judged.", missing, len(sources)
        )
    if encoders:
        outputs = with_encoder_scores(outputs, judge.header.encoders.load_metrics())
    found = dict(zip(outputs.segments["segment"], judge.apply(outputs).tolist(), strict=True))
    _print(found, len(sources), [*systems][:2], form)


def _print(probabilities: dict[int, float], segments: int, names: list[str], form: str) -> None:
    a, b = names
    winners = {key: a if p > 0.5 else b if p < 0.5 else TIE for key, p in probabilities.items()}
    rows = [[n, a, b, probabilities.get(n), winners.get(n)] for n in range(1, segments + 1)]
    columns = ["segment", "system_a", "system_b", "probability", "preferred"]
    print_rows(columns, rows, form, DECIMALS)
    wins = [[*winners.values()].count(name) for name in (a, b, TIE)]
    log.info("Preferred: %s on %d segments, %s on %d, neither on %d.", a, wins[0], b, *wins[1:])
