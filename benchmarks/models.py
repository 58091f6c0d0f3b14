"""Times COMET, BERTScore, LaBSE and tagging against their own packages, on flores en-sk.

The models are built with random weights, which take just as long to run. A GPU gets the whole
corpus and xlm-roberta-large's shape; a CPU, to finish soon, a part and a narrow encoder. No layer
has a mixing weight of zero, so none is skipped. Loading a model is outside every timing.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import DATA, Result, lines
from mtassay.metrics.batch import Batch
from mtassay.metrics.learned.base import ModelMetric
from mtassay.metrics.learned.bertscore import BertScore
from mtassay.metrics.learned.comet import Comet
from mtassay.metrics.learned.labse import Labse
from mtassay.metrics.settings import ScoringSettings
from mtassay.models import hub
from mtassay.models.comet_compat import import_comet
from mtassay.models.pretrained import WorkOptions
from mtassay.models.runtime import quietly
from mtassay.models.settings import ModelSettings
from mtassay.models.tagging import Tagger
from tests.fixtures import stand_ins

FLORES = DATA / "flores" / "corpora" / "devtest.en-sk"
TREEBANK = DATA / "oracles" / "ud_slovak" / "sk_snk-ud-dev.conllu"
LARGE = {"hidden_size": 1024, "num_hidden_layers": 24, "num_attention_heads": 16}
NARROW = {"hidden_size": 256, "num_hidden_layers": 3, "num_attention_heads": 4}
CPU_SEGMENTS = 200
TAGGED_SEGMENTS = 30
VOCABULARY = 6000


@dataclass(frozen=True)
class Workload:
    source: list[str]
    reference: list[str]
    engines: list[list[str]]
    gpu: bool

    @classmethod
    def read(cls, segments: int | None, gpu: bool) -> Workload:
        files = [FLORES / "source.txt", FLORES / "references" / "ref.txt"]
        files += sorted((FLORES / "engines").iterdir())
        source, reference, *engines = (lines(file)[:segments] for file in files)
        return cls(source, reference, engines, gpu)

    @property
    def label(self) -> str:
        device = "GPU" if self.gpu else "CPU"
        return f"{len(self.source)} segments × {len(self.engines)} engines, {device}"

    def seconds(self, work: Callable[[], object]) -> float:
        """One call only, as a second would find everything cached."""
        clock = time.perf_counter if self.gpu else time.process_time
        start = clock()
        work()
        return clock() - start

    def ours(self, metric: ModelMetric, engines: list[list[str]]) -> float:
        """An engine at a time, as the pipeline does it."""
        metric.assess(Batch.of(["Load"], [["the"]], ["model."]))
        batches = (Batch.of(engine, [self.reference], self.source) for engine in engines)
        return self.seconds(lambda: [metric.assess(batch) for batch in batches])


def measure() -> Iterator[Result]:
    if not all(map(hub.is_installed, hub.EXTRAS)):
        print("Left out: these need the extras stanza, comet and neural.")
        return
    import torch

    gpu = torch.cuda.is_available()
    work = Workload.read(None if gpu else CPU_SEGMENTS, gpu)
    shape = LARGE if gpu else NARROW
    with TemporaryDirectory() as scratch, quietly():
        folder, whole = Path(scratch), Workload.read(None, gpu)
        texts = whole.source + whole.reference
        encoder = stand_ins.encoder(folder / "encoder", texts, VOCABULARY, **shape)
        results = [
            *_comet(work, folder, encoder, shape),
            *_encoder_metrics(work, folder, encoder, shape["num_hidden_layers"] * 3 // 4),
            _tagging(Workload.read(TAGGED_SEGMENTS, gpu), folder),
        ]
    yield from results


def _comet(work: Workload, folder: Path, encoder: Path, shape: dict[str, int]) -> Iterator[Result]:
    scores = [layer / 1000 for layer in range(shape["num_hidden_layers"] + 1)]
    sizes = [3 * shape["hidden_size"], shape["hidden_size"]]
    path = stand_ins.comet_checkpoint(folder / "comet", encoder, scores, hidden_sizes=sizes)
    peer = import_comet().load_from_checkpoint(str(path / "checkpoints" / "model.ckpt"))

    def predict(outputs: list[str], copies: int = 1) -> None:
        sources, references = work.source * copies, work.reference * copies
        stand_ins.comet_predictions(peer, sources, outputs, references, gpus=int(work.gpu))

    # The corpus has seven engines. The eighth's lines have a real one's lengths, and all are new.
    eighth = [" ".join(reversed(line.split())) for line in work.engines[-1]]
    everything = [line for engine in work.engines for line in engine]
    one = work.seconds(lambda: predict(eighth))
    seven = work.seconds(lambda: predict(everything, len(work.engines)))
    # What comet-score does, apart from half precision on a CPU, which would only slow it.
    peer.set_embedding_cache()
    if work.gpu:
        peer.half()
    cached = work.seconds(lambda: [predict(engine) for engine in work.engines])

    for precision in ("float32", "float16") if work.gpu else ("float32",):
        settings = ModelSettings(comet=str(path), precision=precision)
        metric = Comet(ScoringSettings(), "sk", settings, WorkOptions(folder / "cache"))
        ours, name = work.ours(metric, work.engines), f"comet, {precision}"
        yield Result(name, work.label, ours, "predict", seven, 2.5)
        if work.gpu == (precision == "float16"):
            yield Result(name, work.label, ours, "comet-score's cached loop", cached, 1)
        metric = Comet(ScoringSettings(), "sk", settings, WorkOptions(folder / "cache"))
        metric.assess(Batch.of(["Load"], [["it"]], ["anew."]))
        yield Result(name, "an eighth engine", work.ours(metric, [eighth]), "predict", one, 3)


def _encoder_metrics(work: Workload, folder: Path, encoder: Path, layer: int) -> Iterator[Result]:
    from bert_score import BERTScorer
    from sentence_transformers import SentenceTransformer

    sentence_encoder = stand_ins.sentence_encoder(folder / "labse", encoder)
    settings = ModelSettings(
        bertscore=str(encoder), bertscore_layer=layer, labse=str(sentence_encoder)
    )
    scorer = BERTScorer(str(encoder), num_layers=layer)
    theirs = work.seconds(lambda: [scorer.score(engine, work.reference) for engine in work.engines])
    ours = work.ours(BertScore(ScoringSettings(), "sk", settings), work.engines)
    yield Result("bertscore", work.label, ours, "bert-score, by engine", theirs)

    model = SentenceTransformer(str(sentence_encoder))
    theirs = work.seconds(lambda: [model.encode(texts) for texts in (work.source, *work.engines)])
    ours = work.ours(Labse(ScoringSettings(), "sk", settings), work.engines)
    yield Result("labse", work.label, ours, "sentence-transformers", theirs)


def _tagging(work: Workload, folder: Path) -> Result:
    conllu = "\n\n".join(TREEBANK.read_text(encoding="utf-8").split("\n\n")[:300]) + "\n\n"
    models = stand_ins.stanza_models(folder / "stanza", "sk", conllu, steps=30, small=False)
    tagger = Tagger("sk", ModelSettings(stanza=str(models)))
    tagger.annotate(["Načítaj model."])
    theirs = work.seconds(lambda: [tagger.pipeline(t) for engine in work.engines for t in engine])
    ours = work.seconds(lambda: [tagger.annotate(engine) for engine in work.engines])
    return Result("tagging", work.label, ours, "Stanza, by segment", theirs, 2)
