"""The `[alignment]` section of the settings: how articles are aligned with the source."""

from pathlib import Path
from typing import Literal

from mtassay.core.settings import Section


class AlignmentSettings(Section, frozen=True):
    aligner: Literal["builtin", "hunalign"] = "builtin"
    dictionary: Path | None = None
    strict: bool = False
