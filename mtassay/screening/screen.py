"""Screens a corpus's texts, decides which file is at fault, and says what follows from that."""

from collections.abc import Callable, Collection, Iterator
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa

from mtassay.core.corpus import SOURCE, Corpus, System
from mtassay.core.errors import InputError
from mtassay.screening import swaps
from mtassay.screening.faults import InputFault
from mtassay.screening.own_references import own_references
from mtassay.screening.shifts import LineMatcher, Shift
from mtassay.screening.sketches import Sketch
from mtassay.statistics.resampling import seeded_permutation

# Shifts are sought on every line, and the other faults on a sample of this many.
SAMPLE_LINES = 1000
# The log likelihood ratio by which the source decides which of two translations is shifted.
DECISIVE = 3.0

COLUMNS = ["kind", "system", "other", "line", "last_line", "newest", "cause", "message"]
_CONSEQUENCES = {
    "own_reference": "One was probably made from the other, so {system} is not ranked against "
    "that reference. Only another one can rank it, or ratings or reference-free scores of all "
    "the engines.",
    "shifted": "A line was probably lost or added there. It is not ranked until that is corrected.",
    "unrelated": "It is scored as it is.",
}
_OVERRIDE = 'If this is a false alarm, add "{system}" to [analysis] trusted.'


def screen(
    corpus: Corpus, read: Callable[[str], pa.Array], trusted: Collection[str] = ()
) -> pd.DataFrame:
    """Return a row for each fault of an engine. One in any other text raises an `InputError`.

    `read` gives the source or a system by name, with a string or a null for each segment.
    Systems and engines that are `trusted` are taken as they are.
    """
    systems = {system.name: system for system in corpus.texts}
    rows = []
    for fault in find_faults(corpus, read):
        system = systems[fault.system]
        exempt = {fault.system, system.engine if system.role == "engine" else None}
        if fault.kind == "own_reference":
            exempt.add(fault.other)
        if not exempt.isdisjoint(trusted):
            continue
        if system.role != "engine" or fault.kind == "swapped":
            override = _OVERRIDE.format(system=fault.system)
            raise InputError(f"{fault.cause}. {override}", system.path, fault.line)
        advice = f"{_CONSEQUENCES[fault.kind]} {_OVERRIDE}".format_map(vars(fault))
        rows.append(
            vars(fault)
            | {"newest": system.age == 0, "message": f"{fault.system} {fault.cause}. {advice}"}
        )
    return pd.DataFrame(rows, columns=COLUMNS).astype(
        {"line": "Int64", "last_line": "Int64", "newest": bool}
    )


def find_faults(corpus: Corpus, read: Callable[[str], pa.Array]) -> Iterator[InputFault]:
    """Yield the faults, those that would explain others first."""
    source = read(SOURCE)
    rows = np.sort(seeded_permutation(len(source))[:SAMPLE_LINES])
    samples = {SOURCE: _sample(source, rows)}

    @cache
    def sketch(name: str) -> Sketch:
        text = source if name == SOURCE else read(name)
        samples[name] = _sample(text, rows)
        return Sketch.of(text)

    # The fullest reference comes first, as the other texts are compared with it.
    systems = sorted(
        corpus.systems,
        key=lambda s: (s.role != "reference", s.age, -np.count_nonzero(sketch(s.name).characters)),
    )
    texts = {name: samples[name] for name in (SOURCE, *(system.name for system in systems))}
    sketches = {name: Sketch.of(text) for name, text in texts.items()}
    languages = corpus.source_language, corpus.target_language
    if swapped := swaps.swapped_with_source(texts, sketches, languages):
        yield swapped
    # Articles in folders were aligned by their content, and have no lines to correct.
    shifted = list(_shifts([system for system in systems if not system.path.is_dir()], sketch))
    yield from shifted
    in_line = [s for s in systems if s.name not in {fault.system for fault in shifted}]
    yield from swaps.unrelated(in_line, sketches)
    if engines := corpus.with_role("engine"):
        references = {text.name: texts[text.name] for text in corpus.with_role("reference")}
        yield from own_references(
            texts[SOURCE], references, engines, [texts[e.name] for e in engines]
        )


def _shifts(systems: list[System], sketch: Callable[[str], Sketch]) -> Iterator[InputFault]:
    """Compare each translation with the first, and that with the source, which breaks ties."""
    if not systems:
        return
    first, *others = systems

    @cache
    def to_source(system: System) -> LineMatcher:
        return LineMatcher(sketch(system.name), sketch(SOURCE))

    found = {s: LineMatcher(sketch(s.name), sketch(first.name)).first_shift() for s in others}
    shifts = {system: shift for system, shift in found.items() if shift}
    outvoted = len({system.engine or system.name for system in shifts}) > 1 and all(found.values())
    for system, shift in shifts.items():
        reverse = shift.seen_from_other()
        against_first = to_source(first).support(reverse) - to_source(system).support(shift)
        if against_first > (-DECISIVE if outvoted else DECISIVE):
            yield _shift_fault(first.name, system.name, reverse)
            yield from _shifts(others, sketch)
            return
    if own := to_source(first).first_shift():
        # The source is at fault if a second, independent translation is out of line with it too.
        peers = (s for s in others if s not in shifts and (s.engine or s.name) != first.engine)
        if any(to_source(peer).support(own) > DECISIVE for peer in peers):
            yield _shift_fault(SOURCE, first.name, own.seen_from_other())
        else:
            yield _shift_fault(first.name, SOURCE, own)
            yield from _shifts(others, sketch)
            return
    for system in others:
        if system in shifts:
            yield _shift_fault(system.name, first.name, shifts[system])
        # An engine's output may be too bad, and a reference too short, to show another's shift.
        elif not own and _is_weak(first, sketch) and (late := to_source(system).first_shift()):
            yield _shift_fault(system.name, SOURCE, late)


def _is_weak(system: System, sketch: Callable[[str], Sketch]) -> bool:
    own, whole = (np.count_nonzero(sketch(name).characters) for name in (system.name, SOURCE))
    return bool(system.role != "reference" or own < whole)


def _shift_fault(name: str, other: str, shift: Shift) -> InputFault:
    # Where lines were added, the run that matches again starts after them.
    line = min(shift.start, shift.start + shift.offset) + 1
    cause = (
        f"is out of line from line {line:,}: its lines {shift.start + 1:,} to {shift.end:,} match "
        f"lines {shift.start + shift.offset + 1:,} to {shift.end + shift.offset:,} of "
        f"{'the source' if other == SOURCE else other}"
    )
    return InputFault("shifted", name, other, cause, line, shift.end)


def _sample(text: pa.Array, rows: np.ndarray) -> pa.Array:
    return text.take(rows).cast(pa.large_string()).fill_null("")
