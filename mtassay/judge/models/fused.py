"""Training and running the fused network. Only this module and the network's import torch."""

from collections.abc import Sequence

import msgspec
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from mtassay.core.arrays import Floats
from mtassay.judge.features.catalogue import Measure, Subject
from mtassay.judge.features.examples import Examples, TrainingSet
from mtassay.judge.models.learners import Arrays, Learner
from mtassay.judge.models.network import FIRST_WORD, PADDING, UNKNOWN, Network
from mtassay.judge.models.preprocessing import LEAST_SPREAD, Preparation
from mtassay.judge.models.word_vectors import read_vectors
from mtassay.judge.settings import Experiment, JudgeSettings, NetworkSettings
from mtassay.metrics.batch import Batch
from mtassay.metrics.matching.words import Words
from mtassay.models.pretrained import Work
from mtassay.models.runtime import Runtime
from mtassay.models.settings import ModelSettings

PAIR_GROUPS = ("metrics", "word_sets")
# One in so many training units is set aside, to choose the epoch whose weights are kept.
WATCHED_EVERY = 8
# A rarer word is unknown, so that the unknown word's vector is trained too.
LEAST_USES = 2
WEIGHTS = "weights."

# What the network takes: word ids, and then the blocks of features.
type Inputs = list[Tensor]


class Design(msgspec.Struct):
    sizes: NetworkSettings
    words: list[str]


class Fused(Learner):
    def prepares(self, measure: Measure) -> bool:
        return measure.group not in PAIR_GROUPS

    def fit(
        self,
        lesson: TrainingSet,
        prepared: Preparation,
        experiment: Experiment,
        settings: JudgeSettings,
    ) -> Arrays:
        sizes, examples = settings.fused, lesson.examples
        with torch.random.fork_rng():
            torch.manual_seed(settings.seed)
            words, embedding = _embedding(examples, experiment, sizes)
            design, sides = Design(sizes, words), np.vstack([examples.a, examples.b])
            learnt = {
                "design": np.frombuffer(msgspec.json.encode(design), np.uint8),
                "means": sides.mean(axis=0),
                "spreads": np.where(sides.std(axis=0) > LEAST_SPREAD, sides.std(axis=0), np.inf),
            }
            forth, back = (
                self._inputs(learnt, design, prepared, order)
                for order in (examples, examples.swapped())
            )
            network = Network(embedding, _widths(forth), sizes).to(forth[0].device)
            _train(network, forth, back, lesson, sizes)
        weights = network.state_dict().items()
        return learnt | {WEIGHTS + name: values.cpu().numpy() for name, values in weights}

    def log_odds(self, learnt: Arrays, prepared: Preparation, examples: Examples) -> Floats:
        design = msgspec.json.decode(learnt["design"].tobytes(), type=Design)
        inputs = self._inputs(learnt, design, prepared, examples)
        weights = {
            name.removeprefix(WEIGHTS): torch.from_numpy(values)
            for name, values in learnt.items()
            if name.startswith(WEIGHTS)
        }
        with torch.device("meta"):
            embedding = nn.Embedding(*weights["embedding.weight"].shape)
            network = Network(embedding, _widths(inputs), design.sizes)
        network.load_state_dict(weights, assign=True)
        network.to(inputs[0].device)
        return _predicted(network, inputs, design.sizes).cpu().numpy().astype(float)

    def _inputs(
        self, learnt: Arrays, design: Design, prepared: Preparation, examples: Examples
    ) -> Inputs:
        a, b = ((side - learnt["means"]) / learnt["spreads"] for side in (examples.a, examples.b))
        metrics = np.array([not self.prepares(measure) for measure in examples.measures])
        between = np.array([measure.subject is Subject.PAIR for measure in examples.measures])
        blocks = [
            np.hstack([a[:, metrics & between], b[:, metrics & between]]),
            a[:, metrics & ~between],
            b[:, metrics & ~between],
            prepared.inputs(examples),
        ]
        runtime = Runtime.of(ModelSettings(device=self.device), Work())
        runtime.check()
        arrays = [_word_ids(examples, design), *(block.astype(np.float32) for block in blocks)]
        return [torch.from_numpy(array).to(runtime.device) for array in arrays]


def _train(
    network: Network, forth: Inputs, back: Inputs, lesson: TrainingSet, sizes: NetworkSettings
) -> None:
    """Each epoch shows every pair in one of its two orders, at random."""
    count, device = len(lesson.labels), forth[0].device
    inputs = [torch.cat(orders) for orders in zip(forth, back, strict=True)]
    labels = torch.from_numpy(np.append(lesson.labels, ~lesson.labels)).float().to(device)
    _, units = np.unique(lesson.units, return_inverse=True)
    is_watched = torch.randperm(int(units.max()) + 1)[units] % WATCHED_EVERY == 0
    taught, watched = torch.where(~is_watched)[0], torch.where(is_watched.repeat(2))[0]

    trained = [weights for weights in network.parameters() if weights.requires_grad]
    optimiser = torch.optim.Adam(trained, sizes.learning_rate, weight_decay=sizes.l2)
    least, best = np.inf, [weights.detach().clone() for weights in trained]
    for _ in range(sizes.epochs):
        network.train()
        order = taught[torch.randperm(len(taught))] + count * torch.randint(2, taught.shape)
        for rows in order.split(sizes.batch_size):
            optimiser.zero_grad()
            cross_entropy(network(*_at(inputs, rows)), labels[rows]).backward()
            optimiser.step()
        loss = cross_entropy(_predicted(network, _at(inputs, watched), sizes), labels[watched])
        if loss.item() < least:
            least, best = loss.item(), [weights.detach().clone() for weights in trained]
    with torch.no_grad():
        for weights, kept in zip(trained, best, strict=True):
            weights.copy_(kept)


@torch.no_grad()
def _predicted(network: Network, inputs: Inputs, sizes: NetworkSettings) -> Tensor:
    network.eval()
    batches = zip(*(block.split(sizes.batch_size) for block in inputs), strict=True)
    return torch.cat([network(*batch) for batch in batches])


def _embedding(
    examples: Examples, experiment: Experiment, sizes: NetworkSettings
) -> tuple[list[str], nn.Embedding]:
    if experiment.embeddings:
        words, vectors = read_vectors(experiment.embeddings, sizes.vocabulary_size)
        # Files differ in scale, and an LSTM learns best from inputs of about unit spread.
        table = np.pad(vectors / max(vectors.std(), LEAST_SPREAD), ((FIRST_WORD, 0), (0, 0)))
        return words, nn.Embedding.from_pretrained(torch.from_numpy(table).float())
    tokens = Words.of(Batch.of(examples.texts.ravel().tolist(), [])).tokens
    uses = np.bincount(tokens.ids, minlength=len(tokens.words))
    common = np.argsort(-uses, kind="stable")[: sizes.vocabulary_size]
    words = [tokens.words[word] for word in common if uses[word] >= LEAST_USES]
    return words, nn.Embedding(FIRST_WORD + len(words), sizes.embedding_size, PADDING)


def _word_ids(examples: Examples, design: Design) -> np.ndarray:
    """Pairs × texts × words, padded."""
    batch = Batch.of(examples.texts.ravel().tolist(), [])
    tokens = Words.of(batch).tokens
    known = {word: number for number, word in enumerate(design.words, FIRST_WORD)}
    numbers = np.array([known.get(word, UNKNOWN) for word in tokens.words], np.int32)
    positions = np.arange(np.clip(tokens.lengths.max(), 1, design.sizes.max_words))
    is_word = positions < tokens.lengths[:, None]
    ids = np.full(is_word.shape, PADDING, np.int32)
    ids[is_word] = numbers[tokens.ids[(tokens.offsets[:-1, None] + positions)[is_word]]]
    return ids[batch.outputs].reshape(*examples.texts.shape, -1)


def _widths(inputs: Inputs) -> list[int]:
    return [block.shape[1] for block in inputs[1:]]


def _at(inputs: Sequence[Tensor], rows: Tensor) -> Inputs:
    return [block[rows] for block in inputs]
