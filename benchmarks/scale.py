"""Times every command, asset and view on projects of growing size, in three writing systems.

Each row is a whole process, a step of the first run, or a view. MTASSAY_LARGEST caps the number of
segments.
"""

import os
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import dagster as dg

from assets.building.declaration import Declaration, declared
from benchmarks.corpora import add_human_work, write_po, write_project
from benchmarks.harness import MTASSAY, Result, lines, run_process, workspace
from mtassay.core.output_folder import OutputFolder
from pipelines.instance import open_instance
from warehouse import catalog
from warehouse.files import reading

type Command = Sequence[str | Path]

# The kind of text, how many engines, and the sizes in segments. Two engines get human work too.
PROJECTS = [
    ("sentences", 10, (20, 3_000, 10_000, 100_000)),
    ("paragraphs", 2, (20, 3_000, 100_000)),
    ("arabic", 2, (20, 3_000, 100_000)),
    ("chinese", 2, (20, 3_000, 100_000)),
    ("sentences", 100, (1_000,)),
]
# Past this the peers would take most of the benchmark's time.
LARGEST_FOR_PEERS = 3_000
# Below this there are too few judgements to learn from.
SMALLEST_FOR_JUDGE = 3_000

_READ = """
import sys
language, *paths = sys.argv[1:]
output, reference, source = (open(p, encoding="utf-8").read().split("\\n")[:-1] for p in paths)
"""
_SCORE = "import mtassay; mtassay.score({'e': output}, [reference], language=language).segments"
_CHECK = "import mtassay; mtassay.check(output, language, source)"
_SACREBLEU = """
from sacrebleu.metrics import BLEU, CHRF, TER
asian = language == "zh"
ter = TER(normalized=asian, asian_support=asian)
metrics = BLEU(trg_lang=language, effective_order=True), CHRF(), ter
[metric.sentence_score(o, [r]) for metric in metrics for o, r in zip(output, reference)]
"""
_TOOLKIT = "import sys; from translate.storage import factory; factory.getobject(sys.argv[1]).units"


def measure() -> Iterator[Result]:
    # Kernels are compiled, and word lists prepared, once on a machine.
    for kind in {kind for kind, *_ in PROJECTS}:
        with workspace() as folder:
            project = write_project(folder, kind, segments=100, engines=2)
            list(on_files(Case(kind, False, project, next((project / "corpora").iterdir()))))
            run_process([*MTASSAY, "run", project])
    largest = int(os.environ.get("MTASSAY_LARGEST", "100000"))
    for kind, engines, sizes in PROJECTS:
        per_segment: dict[str, float] = {}
        for size in (size for size in sizes if size <= largest):
            for result in measure_project(kind, size, engines):
                before, per_segment[result.feature] = (
                    per_segment.get(result.feature),
                    result.seconds / size,
                )
                yield replace(result, growth=before and per_segment[result.feature] / before)


@dataclass(frozen=True)
class Case:
    name: str
    with_peers: bool
    project: Path
    corpus: Path

    def time_process(self, feature: str, command: Command, *peer: str | Path) -> Result:
        """`peer` is its name, and then its command."""
        seconds, megabytes = run_process(command)
        result = Result(feature, self.name, seconds, megabytes=megabytes)
        if not (peer and self.with_peers):
            return result
        return replace(result, peer=str(peer[0]), peer_seconds=run_process(peer[1:])[0], target=2)

    def command(self, feature: str, arguments: Command, *peer: str | Path) -> Result:
        return self.time_process(f"command: {feature}", [*MTASSAY, *arguments], *peer)


def measure_project(kind: str, size: int, engines: int) -> Iterator[Result]:
    with workspace() as folder:
        project = write_project(folder, kind, size, engines + 1)
        (corpus,) = (project / "corpora").iterdir()
        case = Case(f"{kind}, {size:,} × {engines}", size <= LARGEST_FOR_PEERS, project, corpus)
        newcomer = corpus / f"engines/e{engines:03}.txt"
        held_back = shutil.move(newcomer, project)
        if engines == 2:
            add_human_work(corpus)

        yield from on_files(case)
        yield case.command("run, first", ["run", project])
        yield from steps(case)
        yield from views(case)
        yield from on_results(case, judged=engines == 2 and size >= SMALLEST_FOR_JUDGE)
        shutil.move(held_back, newcomer)
        yield case.command("run, one more engine", ["run", project])


def on_files(case: Case) -> Iterator[Result]:
    pair = case.corpus.suffix[1:]
    language = pair.partition("-")[2]
    output, other, *_ = sorted((case.corpus / "engines").iterdir())
    source, reference = case.corpus / "source.txt", case.corpus / "references/ref.txt"
    pairs = zip(lines(source), lines(output), strict=True)
    catalogue = write_po(case.project / f"{output.stem}.po", pairs)
    python = (sys.executable, "-c")
    texts = (language, output, reference, source)
    yield case.time_process(
        "Python: score",
        [*python, _READ + _SCORE, *texts],
        *("sacrebleu", *python, _READ + _SACREBLEU, *texts),
    )
    pofilter = (sys.executable, "-m", "translate.filters.pofilter", f"--language={language}")
    checked = ("pofilter", *pofilter, catalogue, case.project / "failures.po")
    yield case.time_process("Python: check", [*python, _READ + _CHECK, *texts], *checked)
    yield case.command("check", ["check", output, "-l", language, "--source", source], *checked)

    # Without TER, on which the peer is slowest by far.
    ours = ("-r", reference, "-l", pair, "-m", "bleu,chrf")
    theirs = ("sacrebleu", sys.executable, "-m", "sacrebleu", reference, "-l", pair)
    theirs += ("-m", "bleu", "chrf", "-f", "text", "-i", output)
    yield case.command("score", ["score", output, *ours], *theirs)
    paired = (other, "--paired-ar")
    yield case.command("score --paired-ar", ["score", output, *paired, *ours], *theirs, *paired)

    program = shutil.which("hunalign")
    hunalign = ("hunalign", program, "-utf", "-realign", os.devnull, source, reference)
    aligning = ["align", source, reference, "-l", pair, "--presplit", "--format", "links"]
    yield case.command("align", aligning, *(hunalign if program else ()))
    importing = ["import", catalogue, "-l", pair, "--into", case.project / "imported"]
    yield case.command("import", importing, "translate-toolkit", *python, _TOOLKIT, catalogue)


def steps(case: Case) -> Iterator[Result]:
    """Each asset's part of the last run, from its metadata in Dagster."""
    with open_instance(OutputFolder.of(case.project)) as instance:
        for name in ["warehouse", *(asset.name for asset in declared(Declaration))]:
            event = instance.get_latest_materialization_event(dg.AssetKey(name))
            seconds = event.asset_materialization.metadata["seconds"].value
            yield Result(f"asset: {name}", case.name, seconds)


def views(case: Case) -> Iterator[Result]:
    with reading(OutputFolder.of(case.project)) as connection:
        for name in catalog.views():
            start = time.perf_counter()
            connection.sql(f"SELECT max(hash(*COLUMNS(*))) FROM {name}").fetchall()
            yield Result(f"view: {name}", case.name, time.perf_counter() - start)


def on_results(case: Case, judged: bool) -> Iterator[Result]:
    project, model = case.project, case.project / "judge.npz"
    a, b, *_ = sorted((case.corpus / "engines").iterdir())
    texts = ("-r", case.corpus / "references/ref.txt", "-s", case.corpus / "source.txt")
    commands: dict[str, Command] = {
        "run, no change": ["run", project],
        "sql": ["sql", "FROM outliers WHERE verdict LIMIT 20", project],
        "gate": ["gate", project],
        "export": ["export", project, "--to", project / "results.xlsx"],
    }
    if judged:
        commands["judge train"] = ["judge", "train", project, "--to", model]
        commands["judge apply"] = ["judge", "apply", model, a, b, *texts]
    for feature, arguments in commands.items():
        yield case.command(feature, arguments)
