"""COMET (Rei et al., 2020), computed by unbabel-comet's own model from embeddings that we keep."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mtassay.core.arrays import Flags
from mtassay.core.errors import InputError, NotComputable
from mtassay.core.progress import progress
from mtassay.metrics.learned.base import HASH_DIGITS, ModelMetric, Texts, scored
from mtassay.models import hub
from mtassay.models.comet_checkpoint import Checkpoint
from mtassay.models.encoding import BLOCK_ROWS, Embedder, batches, padded, tokenise
from mtassay.models.pretrained import Work, blocks
from mtassay.models.runtime import Runtime
from mtassay.models.settings import ModelSettings
from mtassay.models.store import Piece

if TYPE_CHECKING:
    import torch

ROLES = ("src", "mt", "ref")


class Comet(ModelMetric):
    name = "comet"
    extra = "comet"

    @classmethod
    def is_default(cls, models: ModelSettings) -> bool:
        return models.is_on(cls.name)

    @classmethod
    def model_paths(cls, models: ModelSettings, work: Work) -> list[Path]:
        if paths := super().model_paths(models, work):
            # The tokeniser is a model of its own, which the checkpoint names.
            with suppress(NotComputable, InputError):
                checkpoint = Checkpoint.find(models.model_of(cls.name), work)
                paths.append(hub.home(checkpoint.settings["pretrained_model"]))
        return paths

    def _find_model(self, models: ModelSettings, work: Work) -> dict[str, object]:
        models.require_on("comet", "COMET")
        hub.require("comet", "The metric COMET")
        checkpoint = Checkpoint.find(models.model_of("comet"), work)
        weights, settings = checkpoint.hashes(work.cache)
        runtime = Runtime.of(models, work)
        facts: dict[str, object] = {
            "model": checkpoint.label,
            "hash": weights[:HASH_DIGITS],
            "config": settings[:HASH_DIGITS],
            "precision": runtime.precision,
            "comet": version("unbabel-comet"),
        }
        self.reads_references = checkpoint.reads_references
        self._model = CometModel(checkpoint, str(facts), runtime, work.cache)
        return facts

    def _compute(self, rows: list[Texts]) -> Iterator[Piece]:
        model = self._model
        return model.score_jointly(rows) if model.checkpoint.is_joint else model.score(rows)


class CometModel(Embedder):
    def __init__(
        self, checkpoint: Checkpoint, identity: str, runtime: Runtime, cache: Path | None
    ) -> None:
        super().__init__("comet", identity, runtime, cache)
        self.checkpoint = checkpoint

    @cached_property
    def network(self) -> Any:
        network = self.checkpoint.load(self.runtime)
        # Its prediction step now takes embeddings where it took tokens, so that every kind of
        # model keeps its own formula.
        network.get_sentence_embedding = lambda embeddings, _mask: embeddings
        return network

    def tokenise(self, texts: list[str]) -> tuple[list[list[int]], Flags]:
        encoder = self.network.encoder
        return tokenise(encoder.tokenizer, texts, encoder.max_positions - 2)

    def forward(self, texts: list[str], tokens: list[list[int]]) -> torch.Tensor:
        padding = self.network.encoder.tokenizer.pad_token_id
        return self.network.compute_sentence_embedding(
            *padded(tokens, padding, self.runtime.device)
        )

    def score(self, rows: list[Texts]) -> Iterator[Piece]:
        import torch

        for block, vectors, cut in self.embed_rows(rows):
            by_role = torch.tensor(vectors, device=self.runtime.device).unbind(dim=1)
            inputs: dict[str, Any] = {}
            for role, embeddings in zip(ROLES, by_role, strict=False):
                inputs |= {f"{role}_input_ids": embeddings, f"{role}_attention_mask": None}
            yield block, scored(self._predict(inputs), cut)

    def score_jointly(self, rows: list[Texts]) -> Iterator[Piece]:
        with progress(label=self.label, unit="segments", total=len(rows)) as bar:
            for block in blocks(len(rows), BLOCK_ROWS):
                lengths, cut = self._joint_lengths(rows[block.start : block.stop])
                for places in batches(lengths.tolist(), self.runtime.batch_tokens):
                    samples = [dict(zip(ROLES, rows[block[i]], strict=False)) for i in places]
                    inputs = self.network.prepare_for_inference(samples)
                    inputs = self.network.transfer_batch_to_device(inputs, self._device, 0)
                    yield places + block.start, scored(self._predict(inputs), cut[places])
                    bar.update(len(places))

    @property
    def _device(self) -> torch.device:
        return next(self.network.parameters()).device

    def _joint_lengths(self, rows: list[Texts]) -> tuple[np.ndarray, Flags]:
        """The tokens in each row's joined sequence, and whether that is more than fits."""
        encoder = self.network.encoder
        read = [role in self.network.hparams.input_segments for role in ROLES[: len(rows[0])]]
        tokens, _ = self.tokenise(list(chain.from_iterable(rows)))
        lengths = np.array([len(text) for text in tokens]).reshape(len(rows), -1)[:, read]
        # Each join replaces two markers with the encoder's separator.
        joined = lengths.sum(axis=1) + (sum(read) - 1) * (encoder.size_separator - 2)
        return joined.clip(max=encoder.max_positions), joined > encoder.max_positions

    def _predict(self, inputs: Any) -> np.ndarray:
        import torch

        with torch.inference_mode():
            return self.network.predict_step(inputs)["scores"].float().cpu().numpy()
