"""Settings of the aligner."""

from pathlib import Path
from typing import Literal

from mtassay.core.settings import Section


class AlignmentSettings(Section, frozen=True):
    """`[alignment]`."""

    aligner: Literal["builtin", "hunalign"] = "builtin"
    dictionary: Path | None = None
    strict: bool = False
