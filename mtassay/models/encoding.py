"""Running an encoder over texts: each distinct text once, in batches of nearly equal length."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from mtassay.core.arrays import Flags
from mtassay.core.progress import progress
from mtassay.models import hub
from mtassay.models.pretrained import Work, blocks
from mtassay.models.runtime import Runtime, loading
from mtassay.models.settings import ModelSettings
from mtassay.models.store import Piece, Store

if TYPE_CHECKING:
    import torch

type Vectors = NDArray[np.float32]
type Places = NDArray[np.intp]

# Texts are sorted by length only within a block: neighbours then share shards, and scoring a
# run of segments reads few.
BLOCK_TEXTS = 4096
BLOCK_ROWS = 2048
# Raised with any change of ours that moves the embeddings, which outlast a release.
VERSION = 1


def batches(lengths: Sequence[int], budget: int) -> Iterator[Places]:
    """Places of texts, longest first, in batches that hold at most `budget` with their padding."""
    order = np.argsort(np.negative(lengths), kind="stable")
    start = 0
    while start < len(order):
        size = max(1, budget // max(1, lengths[order[start]]))
        yield order[start : start + size]
        start += size


def tokenise(tokeniser: Any, texts: list[str], limit: int) -> tuple[list[list[int]], Flags]:
    """Each text's token ids, markers included, cut to `limit`; and whether it had to be cut."""

    def ids(some: list[str], most: int) -> list[list[int]]:
        encoded = tokeniser(some, truncation=True, max_length=most, return_attention_mask=False)
        return encoded["input_ids"]

    tokens = ids(texts, limit + 1)
    cut = np.array([len(text) > limit for text in tokens])
    for place in np.flatnonzero(cut):
        (tokens[place],) = ids([texts[place]], limit)
    return tokens, cut


def padded(tokens: list[list[int]], padding: int, device: str) -> tuple[torch.Tensor, torch.Tensor]:
    """Token ids as one matrix, and its attention mask."""
    import torch

    lengths = np.array([len(text) for text in tokens])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, padding, np.int64)
    ids[mask] = np.fromiter(chain.from_iterable(tokens), np.int64)
    return torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device).long()


class Embedder(ABC):
    """Turns a text into one vector, which is kept. The model is loaded only if one is missing."""

    def __init__(self, label: str, identity: str, runtime: Runtime, cache: Path | None) -> None:
        self.label = label
        self.runtime = runtime
        self._store = Store(cache, "embeddings", f"{identity}|{runtime.precision}|{VERSION}")

    @abstractmethod
    def tokenise(self, texts: list[str]) -> tuple[list[list[int]], Flags]: ...

    @abstractmethod
    def forward(self, texts: list[str], tokens: list[list[int]]) -> torch.Tensor: ...

    def embed(self, texts: Sequence[str]) -> tuple[Vectors, Flags]:
        """A vector for each text, and whether the text was cut."""
        kept = self._store.values(texts, self._encode)
        vectors = kept.field("vector")
        shape = (len(vectors), vectors.type.byte_width // np.dtype(np.float32).itemsize)
        matrix = np.ndarray(shape, np.float32, vectors.buffers()[1])
        return matrix, kept.field("cut").to_numpy(zero_copy_only=False)

    def embed_rows(self, rows: Sequence[tuple[str, ...]]) -> Iterator[tuple[range, Vectors, Flags]]:
        """Blocks of rows of texts, as rows × texts × width, and whether a row had a text cut."""
        self._store.fill(list(dict.fromkeys(chain.from_iterable(rows))), self._encode)
        for block in blocks(len(rows), BLOCK_ROWS):
            vectors, cut = self.embed([text for place in block for text in rows[place]])
            yield (
                block,
                vectors.reshape(len(block), -1, vectors.shape[-1]),
                np.asarray(cut.reshape(len(block), -1).any(axis=1)),
            )

    def _encode(self, texts: list[str]) -> Iterator[Piece]:
        import torch

        with progress(label=self.label, unit="characters", total=sum(map(len, texts))) as bar:
            for block in blocks(len(texts), BLOCK_TEXTS):
                some = texts[block.start : block.stop]
                tokens, cut = self.tokenise(some)
                for places in batches([len(text) for text in tokens], self.runtime.batch_tokens):
                    batch = [some[place] for place in places]
                    with torch.inference_mode():
                        vectors = self.forward(batch, [tokens[place] for place in places])
                    yield places + block.start, _packed(vectors.float().cpu().numpy(), cut[places])
                    bar.update(sum(map(len, batch)))


def _packed(vectors: Vectors, cut: Flags) -> pa.Array:
    # As bytes, which Parquet reads many times faster than lists of numbers.
    buffers = [None, pa.py_buffer(vectors.tobytes())]
    packed = pa.Array.from_buffers(pa.binary(vectors[0].nbytes), len(vectors), buffers)
    return pa.StructArray.from_arrays([packed, pa.array(cut)], ["vector", "cut"])


class SentenceEncoder(Embedder):
    """A sentence-transformers model, giving unit vectors."""

    def __init__(self, name: str, settings: ModelSettings, work: Work) -> None:
        hub.require("neural", name)
        self._folder = hub.locate(name, hub.SENTENCE_ENCODER, work)
        files = hub.model_files(self._folder, hub.SENTENCE_ENCODER)
        self.identity = hub.fingerprint(files, work.cache)
        super().__init__(Path(name).name, self.identity, Runtime.of(settings, work), work.cache)

    @cached_property
    def _model(self) -> Any:
        with loading(self.label, self.runtime):
            from sentence_transformers import SentenceTransformer

            model = SentenceTransformer(str(self._folder), device="cpu", local_files_only=True)
            self.runtime.place(model)
            _spare_unread_tokens(model)
        return model

    def tokenise(self, texts: list[str]) -> tuple[list[list[int]], Flags]:
        return tokenise(self._model.tokenizer, texts, self._model.max_seq_length)

    def forward(self, texts: list[str], tokens: list[list[int]]) -> torch.Tensor:
        from torch.nn.functional import normalize

        vectors = self._model.encode(
            texts, batch_size=len(texts), convert_to_tensor=True, show_progress_bar=False
        )
        return normalize(vectors.float())


def _spare_unread_tokens(model: Any) -> None:
    """Where only the first token is pooled, as in LaBSE, the others end at the last attention."""
    encoder, *others = model
    network = getattr(encoder, "auto_model", None)
    pooling = getattr(others[0], "pooling_mode", None) if others else None
    if network and pooling == "cls" and network.config.model_type == "bert":
        network.encoder.layer[-1].attention.output.register_forward_pre_hook(
            lambda _, states: tuple(each[:, :1] for each in states)
        )


def embed_sentences(model_name: str, texts: Sequence[str]) -> Vectors:
    """A unit vector for each text, from a sentence-transformers model's hub name or folder."""
    encoder = _sentence_encoder(model_name)
    return encoder.embed(texts)[0].copy() if texts else encoder.embed([""])[0][:0]


@lru_cache(maxsize=1)
def _sentence_encoder(name: str) -> SentenceEncoder:
    return SentenceEncoder(name, ModelSettings(precision="float32"), Work())
