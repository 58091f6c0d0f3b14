"""The base class of live engines (batching, prompts, checking replies), and their factory."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from threading import Event
from typing import ClassVar

from mtassay.engines.languages import Pair, engine_code, english_name
from mtassay.engines.settings import EngineSettings
from mtassay.services.errors import ServiceError
from mtassay.text.decoding import nfc, one_line

_KINDS = {
    "command": "mtassay.engines.command:Command",
    "huggingface": "mtassay.engines.huggingface:HuggingFace",
    "openai": "mtassay.engines.chat:Chat",
    "deepl": "mtassay.engines.translation_apis:DeepL",
    "google": "mtassay.engines.translation_apis:Google",
    "microsoft": "mtassay.engines.translation_apis:Microsoft",
    "libretranslate": "mtassay.engines.translation_apis:LibreTranslate",
}
CHAT_PROMPT = (
    "Translate the following text from {source_name} into {target_name}. "
    "Reply with the translation and nothing else.\n\n{text}"
)


class Engine(ABC):
    # Defaults for the three settings with the same names.
    batch_size: int
    concurrency: int = 1
    timeout: float = 60
    # What the vendor allows in one request.
    max_segments: ClassVar[float] = math.inf
    max_size: ClassVar[float] = math.inf
    # The engine's language codes, where they differ from the base language (`pt` for `pt_BR`).
    codes: ClassVar[Mapping[str, str]] = {}
    # Batches stay below this many characters, so that a failure loses little.
    batch_characters: ClassVar[float] = math.inf
    # Whether a batch costs as much as if all its segments were as long as its longest.
    pads_batches: ClassVar[bool] = False

    def __init__(self, settings: EngineSettings, folder: Path, stopped: Event) -> None:
        self.settings = settings
        self.folder = folder
        self.batch_size = int(min(settings.batch_size or self.batch_size, self.max_segments))
        self.concurrency = settings.concurrency or self.concurrency
        self.timeout = settings.timeout or self.timeout
        # Set when the run is interrupted, to end all waiting.
        self.stopped = stopped

    @abstractmethod
    def request(self, segments: list[str], pair: Pair) -> list[str]:
        """Send one batch, and return the engine's raw translations."""

    def close(self) -> None:  # noqa: B027
        """Release connections and models."""

    def size(self, segment: str) -> int:
        """What a segment counts toward `max_size`."""
        return len(segment)

    def translate(self, segments: Sequence[str], pair: Pair) -> list[str]:
        """Return exactly one line for each segment of a batch."""
        replies = self.request(list(map(one_line, segments)), pair)
        if len(replies) != len(segments):
            raise line_count_error(len(replies), len(segments))
        return [nfc(one_line(reply)) for reply in replies]

    def batches(self, segments: Iterable[str]) -> Iterator[list[str]]:
        batch: list[str] = []
        total = 0
        for segment in segments:
            size = self.size(segment)
            if size > self.max_size:
                raise ServiceError(f"{excerpt(segment)} is longer than the engine takes; split it")
            if batch and (len(batch) == self.batch_size or total + size > self.batch_characters):
                yield batch
                batch, total = [], 0
            batch.append(segment)
            total += size
        if batch:
            yield batch

    def code(self, language: str) -> str:
        return engine_code(language, self.settings.languages, self.codes)

    def fill_template(self, template: str, pair: Pair, text: str = "") -> str:
        """Fill the placeholders in a prompt or an argument. Other braces are left alone."""
        values = {
            "source": lambda: self.code(pair.source),
            "target": lambda: self.code(pair.target),
            "source_name": lambda: english_name(pair.source),
            "target_name": lambda: english_name(pair.target),
            "text": lambda: text,
        }
        return re.sub(rf"\{{({'|'.join(values)})\}}", lambda found: values[found[1]](), template)


def build_engine(settings: EngineSettings, folder: Path, stopped: Event) -> Engine:
    """Make the engine that the settings describe. `folder` is the project's."""
    return resolve_name(_KINDS[str(settings.live_kind)])(settings, folder, stopped)


def line_count_error(returned: int, sent: int) -> ServiceError:
    return ServiceError(f"it returned {returned:,} lines for {sent:,}, so none of them was kept")


def excerpt(segment: str) -> str:
    return f"the segment that starts {segment[:40]!r}"
