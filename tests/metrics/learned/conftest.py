"""Texts for the tests of the model metrics."""

import pytest

from tests.fixtures import stand_ins


@pytest.fixture(scope="session")
def texts():
    """Sources, outputs and references of uneven lengths, with repeats and awkward lines."""
    sources, outputs, references = (stand_ins.sentences(24, seed) for seed in (1, 2, 3))
    outputs[:5] = ["", " Der  Zug ", "Hof " * 600, "船 <s> ✓ <pad>", references[4]]
    sources[6], outputs[7] = " ".join(sources), outputs[8]
    return sources, outputs, references
