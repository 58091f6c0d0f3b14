"""A made-up corpus whose translations differ as real ones do: in their choice among synonyms."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from mtassay.core.corpus import Corpus, System
from mtassay.screening.screen import screen

LINES, CONCEPTS = 150, 400


@pytest.fixture(scope="session")
def translate():
    """`translate(seed, language)`: a rendering of one fixed text, with `errors` of it wrong."""
    base = np.random.default_rng(0)
    text = [base.integers(0, CONCEPTS, base.integers(4, 30)) for _ in range(LINES)]

    def render(seed, language="t", errors=0.05):
        draw = np.random.default_rng(seed)

        def word(concept):
            meant = draw.integers(CONCEPTS) if draw.random() < errors else concept
            return f"{language}{meant}{draw.choice(list('abc'), p=[0.8, 0.15, 0.05])}"

        return [" ".join(map(word, line)) for line in text]

    return render


@pytest.fixture
def files(translate):
    engines = {name: translate(seed) for seed, name in enumerate("abc", 2)}
    return {"source": translate(0, "s"), "ref": translate(1, errors=0), **engines}


@pytest.fixture(scope="session")
def screened():
    """Screen {name: lines}, in which the references' names start with ref."""

    def run(files, languages="xx-yy", trusted=()):
        systems = tuple(
            System(name, "reference", Path(f"{name}.txt"))
            if name.startswith("ref")
            else System(name, "engine", Path(f"{name}.txt"), name.partition("@")[0])
            for name in files
            if name != "source"
        )
        corpus = Corpus("c", Path(), *languages.split("-"), Path("source.txt"), systems)
        faults = screen(corpus, lambda name: pa.array(files[name], pa.string()), trusted)
        lines = faults["line"].fillna(0)
        return list(zip(faults["kind"], faults["system"], lines, strict=True))

    return run


@pytest.fixture(scope="session")
def read_corpus():
    def read(folder):
        paths = [folder / "source.txt", *folder.glob("references/*.txt"), *folder.glob("engines/*")]
        return {p.stem: p.read_text("utf-8").removesuffix("\n").split("\n") for p in sorted(paths)}

    return read
