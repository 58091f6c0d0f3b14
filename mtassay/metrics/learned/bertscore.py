"""BERTScore (Zhang et al., 2020): F1 of tokens matched greedily by cosine, with no idf weights.

It loads and runs the encoder, and gives the judge precision and recall, against the source too.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mtassay.core.arrays import Flags, Floats
from mtassay.core.errors import InputError
from mtassay.core.progress import progress
from mtassay.metrics.batch import MISSING, Batch
from mtassay.metrics.learned.base import HASH_DIGITS, ModelMetric, Texts, score_array
from mtassay.models import hub
from mtassay.models.encoding import Tokens, encode_in_batches, pad, tokenise
from mtassay.models.pretrained import WorkOptions
from mtassay.models.runtime import Runtime, loading
from mtassay.models.settings import ModelSettings
from mtassay.models.store import PartialResult

if TYPE_CHECKING:
    import torch

# The layers that BERTScore's authors found best on WMT16.
BEST_LAYERS = {"xlm-roberta-base": 9, "xlm-roberta-large": 17, "bert-base-multilingual-cased": 9}
MAX_TOKENS = 512
# A vector for every token is too much to keep on disk. Rows are scored in blocks of this many
# characters, and references stay in memory, up to a bound, for the next engine.
BLOCK_CHARACTERS = 60_000
KEPT_BYTES = 256 << 20


class Encoded(NamedTuple):
    # A unit vector for each token.
    vectors: torch.Tensor
    # False for special tokens, which can be matched but are not scored themselves.
    counted: torch.Tensor
    cut: bool


class BertScore(ModelMetric):
    name = "bertscore"
    label = "BERTScore"
    needs_source = False

    def _find_model(self, models: ModelSettings, work: WorkOptions) -> dict[str, object]:
        hub.require("neural", "BERTScore")
        self._label = Path(models.bertscore).name
        layer = models.bertscore_layer
        if layer is None and self._label not in BEST_LAYERS:
            raise InputError(f"set bertscore_layer under [models]: {self._label} has no known one")
        self._layer = BEST_LAYERS[self._label] if layer is None else layer
        self._folder = hub.locate(models.bertscore, hub.ENCODER, work)
        self._runtime = Runtime.of(models, work)
        self._references: dict[str, Encoded] = {}
        return {
            "model": self._label,
            "hash": hub.model_hash(self._folder, hub.ENCODER, work.cache)[:HASH_DIGITS],
            "layer": self._layer,
            "precision": self._runtime.precision,
        }

    def _combine_references(self, scores: np.ma.MaskedArray) -> np.ma.MaskedArray:
        return scores.max(axis=1)

    def measures(self, batch: Batch) -> dict[str, Floats]:
        """Return precision and recall against the source and against the best reference.

        People weigh the two very differently, so the judge learns more from them than from F1.
        F1 is cached with them, so calling this before `assess` saves encoding the outputs twice.
        """
        assert batch.sources is not None
        others = np.column_stack([batch.sources, batch.references])
        rows, columns = np.nonzero(others != MISSING)
        pairs = zip(batch.outputs[rows], others[rows, columns], strict=True)
        kept = self.results([(batch.strings[own], batch.strings[other]) for own, other in pairs])
        found = {}
        for rate in ("precision", "recall"):
            rates = np.full(others.shape, -np.inf)
            rates[rows, columns] = kept.field(rate).to_numpy()
            found[f"{self.name}_source_{rate}"] = rates[:, 0]
            found[f"{self.name}_{rate}"] = rates[:, 1:].max(axis=1, initial=-np.inf)
        return found

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        with loading(self._label, self._runtime):
            from transformers import AutoConfig, AutoModel, AutoTokenizer

            config = AutoConfig.from_pretrained(self._folder)
            if not 0 <= self._layer <= config.num_hidden_layers:
                raise InputError(
                    f"bertscore_layer is {self._layer}, "
                    f"but {self._label} has layers 0 to {config.num_hidden_layers}"
                )
            config.num_hidden_layers = self._layer
            encoder = AutoModel.from_pretrained(self._folder, config=config)
            self._runtime.prepare(encoder)
            # bert-score uses the original tokenisers, which split rare characters differently.
            options = {"add_prefix_space": True} if config.model_type == "roberta" else {}
            return AutoTokenizer.from_pretrained(self._folder, use_fast=False, **options), encoder

    def _compute(self, rows: list[Texts]) -> Iterator[PartialResult]:
        is_new_corpus = self._references.keys().isdisjoint(reference for _, reference in rows)
        if is_new_corpus and self._is_full():
            self._references.clear()
        ends = np.cumsum([len(output) + len(reference) for output, reference in rows])
        cuts = np.flatnonzero(np.diff(ends // BLOCK_CHARACTERS)) + 1
        with progress(label=self.name, unit="segments", total=len(rows)) as bar:
            for block in np.split(np.arange(len(rows)), cuts):
                some = [rows[index] for index in block]
                encoded = self._encode(list(dict.fromkeys(chain.from_iterable(some))))
                if not self._is_full():
                    self._references |= {reference: encoded[reference] for _, reference in some}
                pairs = [(encoded[output], encoded[reference]) for output, reference in some]
                truncated = [output.cut or reference.cut for output, reference in pairs]
                f1, precision, recall = np.array([_f1_precision_recall(*pair) for pair in pairs]).T
                yield block, score_array(f1, truncated, precision=precision, recall=recall)
                bar.update(len(block))

    def _is_full(self) -> bool:
        return sum(text.vectors.nbytes for text in self._references.values()) >= KEPT_BYTES

    def _encode(self, texts: list[str]) -> dict[str, Encoded]:
        encoded = {text: self._references[text] for text in texts if text in self._references}
        if new := [text for text in texts if text not in encoded]:
            for batch in encode_in_batches(new, self._tokenise, self._forward, self._runtime):
                for index, (vectors, counted), cut in zip(*batch, strict=True):
                    encoded[new[index]] = Encoded(vectors, counted, cut)
        return encoded

    def _tokenise(self, texts: list[str]) -> tuple[Tokens, Flags]:
        tokeniser, _ = self._model
        limit = min(tokeniser.model_max_length, MAX_TOKENS)
        return tokenise(tokeniser, [text.strip() for text in texts], limit)

    def _forward(self, _: list[str], tokens: Tokens) -> list[tuple[torch.Tensor, torch.Tensor]]:
        from torch.nn.functional import normalize

        tokeniser, encoder = self._model
        ids, mask = pad(tokens, tokeniser.pad_token_id, self._runtime.device)
        states = encoder(ids, attention_mask=mask).last_hidden_state
        vectors = normalize(states.float(), dim=-1).cpu()
        counted = ((ids != tokeniser.cls_token_id) & (ids != tokeniser.sep_token_id)).cpu()
        lengths = enumerate(map(len, tokens))
        return [(vectors[row, :end].clone(), counted[row, :end]) for row, end in lengths]


def _f1_precision_recall(output: Encoded, reference: Encoded) -> tuple[float, float, float]:
    if not (output.counted.any() and reference.counted.any()):
        return 0.0, 0.0, 0.0
    cosines = output.vectors @ reference.vectors.T
    precision = cosines.amax(dim=1)[output.counted].mean().item()
    recall = cosines.amax(dim=0)[reference.counted].mean().item()
    return min(1.0, 2 * precision * recall / (precision + recall)), precision, recall
