"""What screening finds: a fault in one of a corpus's files."""

from dataclasses import dataclass
from typing import Literal

type Kind = Literal["own_reference", "shifted", "swapped", "unrelated"]


@dataclass(frozen=True)
class InputFault:
    kind: Kind
    # The system whose file is at fault, which may be the source.
    system: str
    # The system that it was compared with: for `own_reference`, the reference.
    other: str
    # What was seen, as the rest of a sentence that starts with the system's name.
    cause: str
    # The first line that is affected, from 1, and for a shift the last.
    line: int | None = None
    last_line: int | None = None
