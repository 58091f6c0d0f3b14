"""Embedding texts: tokenising, batching by length, and caching each distinct text's vector.

It holds the base class of embedders, and the one that runs sentence-transformers models (LaBSE).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from mtassay.core.arrays import Flags, Integers
from mtassay.core.progress import progress
from mtassay.models import hub
from mtassay.models.pretrained import WorkOptions, blocks
from mtassay.models.runtime import Runtime, loading
from mtassay.models.settings import ModelSettings
from mtassay.models.store import PartialResult, Store

if TYPE_CHECKING:
    import torch

type Vectors = NDArray[np.float32]
type Tokens = list[list[int]]

# Texts are sorted by length only within a block. Neighbouring segments then land in the same
# cache shards, so scoring a range of segments reads few shards.
BLOCK_TEXTS = 4096
BLOCK_ROWS = 2048
# Increase this with any change that alters embeddings: cached ones survive an upgrade.
VERSION = 1


def batches(lengths: Sequence[int], budget: int) -> Iterator[Integers]:
    """Yield the texts' indices, longest first, in batches whose padded size is within `budget`."""
    order = np.argsort(np.negative(lengths), kind="stable")
    start = 0
    while start < len(order):
        size = max(1, budget // max(1, lengths[order[start]]))
        yield order[start : start + size]
        start += size


def tokenise(tokeniser: Any, texts: list[str], limit: int) -> tuple[Tokens, Flags]:
    """Return each text's token ids, special ones included, and whether it was cut to `limit`."""

    def ids(some: list[str], most: int) -> Tokens:
        encoded = tokeniser(some, truncation=True, max_length=most, return_attention_mask=False)
        return encoded["input_ids"]

    tokens = ids(texts, limit + 1)
    cut = np.array([len(text) > limit for text in tokens])
    for index in np.flatnonzero(cut):
        (tokens[index],) = ids([texts[index]], limit)
    return tokens, cut


def pad(tokens: Tokens, padding: int, device: str) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the token ids as one padded matrix, and its attention mask."""
    import torch

    lengths = np.array([len(text) for text in tokens])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, padding, np.int64)
    ids[mask] = np.fromiter(chain.from_iterable(tokens), np.int64)
    return torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device).long()


def encode_in_batches[Output](
    texts: list[str],
    tokenise: Callable[[list[str]], tuple[Tokens, Flags]],
    forward: Callable[[list[str], Tokens], Output],
    runtime: Runtime,
) -> Iterator[tuple[Integers, Output, Flags]]:
    """Yield each batch's indices, what `forward` returned for it, and which texts were cut."""
    import torch

    tokens, cut = tokenise(texts)
    for indices in batches([len(text) for text in tokens], runtime.batch_tokens):
        with torch.inference_mode():
            output = forward([texts[i] for i in indices], [tokens[i] for i in indices])
        yield indices, output, cut[indices]


class Embedder(ABC):
    """Turns each text into one vector and caches it. The model is loaded only on a cache miss."""

    def __init__(self, label: str, identity: str, runtime: Runtime, cache: Path | None) -> None:
        self.label = label
        self.runtime = runtime
        self._store = Store(cache, "embeddings", f"{identity}|{runtime.precision}|{VERSION}")

    @abstractmethod
    def tokenise(self, texts: list[str]) -> tuple[Tokens, Flags]: ...

    @abstractmethod
    def forward(self, texts: list[str], tokens: Tokens) -> torch.Tensor: ...

    def embed(self, texts: Sequence[str]) -> tuple[Vectors, Flags]:
        """Return a vector for each text, and whether the text was cut."""
        kept = self._store.values(texts, self._encode)
        vectors = kept.field("vector")
        shape = (len(vectors), vectors.type.byte_width // np.dtype(np.float32).itemsize)
        matrix = np.ndarray(shape, np.float32, vectors.buffers()[1])
        return matrix, kept.field("cut").to_numpy(zero_copy_only=False)

    def embed_rows(self, rows: Sequence[tuple[str, ...]]) -> Iterator[tuple[range, Vectors, Flags]]:
        """Yield each block's row range, its rows × texts × width vectors, and the rows cut."""
        self._store.fill(list(dict.fromkeys(chain.from_iterable(rows))), self._encode)
        for block in blocks(len(rows), BLOCK_ROWS):
            vectors, cut = self.embed([text for index in block for text in rows[index]])
            rows_cut = np.asarray(cut.reshape(len(block), -1).any(axis=1))
            yield block, vectors.reshape(len(block), -1, vectors.shape[-1]), rows_cut

    def _encode(self, texts: list[str]) -> Iterator[PartialResult]:
        with progress(label=self.label, unit="characters", total=sum(map(len, texts))) as bar:
            for block in blocks(len(texts), BLOCK_TEXTS):
                some = texts[block.start : block.stop]
                encoded = encode_in_batches(some, self.tokenise, self.forward, self.runtime)
                for indices, vectors, cut in encoded:
                    yield indices + block.start, _pack(vectors.float().cpu().numpy(), cut)
                    bar.update(sum(len(some[index]) for index in indices))


def _pack(vectors: Vectors, cut: Flags) -> pa.Array:
    # As bytes, which Parquet reads many times faster than lists of numbers.
    buffers = [None, pa.py_buffer(vectors.tobytes())]
    packed = pa.Array.from_buffers(pa.binary(vectors[0].nbytes), len(vectors), buffers)
    return pa.StructArray.from_arrays([packed, pa.array(cut)], ["vector", "cut"])


class SentenceEncoder(Embedder):
    """A sentence-transformers model, giving unit vectors."""

    def __init__(self, name: str, settings: ModelSettings, work: WorkOptions) -> None:
        hub.require("neural", name)
        self._folder = hub.locate(name, hub.SENTENCE_ENCODER, work)
        self.identity = hub.model_hash(self._folder, hub.SENTENCE_ENCODER, work.cache)
        super().__init__(Path(name).name, self.identity, Runtime.of(settings, work), work.cache)

    @cached_property
    def _model(self) -> Any:
        with loading(self.label, self.runtime):
            from sentence_transformers import SentenceTransformer

            model = SentenceTransformer(str(self._folder), device="cpu", local_files_only=True)
            self.runtime.prepare(model)
        return model

    def tokenise(self, texts: list[str]) -> tuple[Tokens, Flags]:
        return tokenise(self._model.tokenizer, texts, self._model.max_seq_length)

    def forward(self, texts: list[str], tokens: Tokens) -> torch.Tensor:
        from torch.nn.functional import normalize

        vectors = self._model.encode(
            texts, batch_size=len(texts), convert_to_tensor=True, show_progress_bar=False
        )
        return normalize(vectors.float())


def embed_sentences(model_name: str, texts: Sequence[str]) -> Vectors:
    """Return each text's unit vector, given a sentence-transformers model's hub name or folder."""
    encoder = _sentence_encoder(model_name)
    return encoder.embed(texts)[0].copy() if texts else encoder.embed([""])[0][:0]


@lru_cache(maxsize=1)
def _sentence_encoder(name: str) -> SentenceEncoder:
    return SentenceEncoder(name, ModelSettings(precision="float32"), WorkOptions())
