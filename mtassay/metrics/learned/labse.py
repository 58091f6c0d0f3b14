"""The metric LaBSE (Feng et al., 2022): the cosine of the source's and output's embeddings."""

from collections.abc import Iterator

from mtassay.metrics.learned.base import HASH_DIGITS, ModelMetric, Texts, score_array
from mtassay.models.encoding import SentenceEncoder
from mtassay.models.pretrained import WorkOptions
from mtassay.models.settings import ModelSettings
from mtassay.models.store import PartialResult


class Labse(ModelMetric):
    name = "labse"
    label = "LaBSE"
    needs_reference = False

    def _find_model(self, models: ModelSettings, work: WorkOptions) -> dict[str, object]:
        self._encoder = SentenceEncoder(models.labse, models, work)
        return {
            "model": self._encoder.label,
            "hash": self._encoder.identity[:HASH_DIGITS],
            "precision": self._encoder.runtime.precision,
        }

    def _compute(self, rows: list[Texts]) -> Iterator[PartialResult]:
        for block, vectors, cut in self._encoder.embed_rows(rows):
            cosines = vectors.prod(axis=1).sum(axis=1, dtype=float)
            yield block, score_array(cosines.clip(-1, 1), cut)
