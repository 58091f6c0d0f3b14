"""Running the checks on a translation, and scoring what they find."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from mtassay.core.errors import InputError, NotComputable, unknown_name
from mtassay.quality import scores
from mtassay.quality.context import Check, CheckContext, Fault
from mtassay.quality.lines import Lines, count_words
from mtassay.quality.registry import CHECKS
from mtassay.quality.settings import Kind, QualitySettings, Severity
from mtassay.quality.source import Source
from mtassay.quality.span import Span
from mtassay.text.decoding import nfc
from mtassay.text.languages import base_language, language_code, parse_languages

if TYPE_CHECKING:
    import pandas as pd


class Finding(NamedTuple):
    # Counted from 1.
    segment: int
    kind: Kind
    severity: Severity
    # Offsets in characters, from 0; the end is exclusive.
    start: int
    end: int
    message: str
    # What to put between the offsets, where that is known.
    fix: str | None
    check: str
    weight: float


class NotChecked(NamedTuple):
    check: str
    kind: Kind
    reason: str
    remedy: str


@dataclass(frozen=True)
class Report:
    """What the checks found. The arrays have an element for each segment."""

    texts: Sequence[str]
    findings: list[Finding]
    not_checked: list[NotChecked]
    words: NDArray[np.intp]
    min_quality: float

    @cached_property
    def error_scores(self) -> NDArray[np.float64]:
        rows = np.array([finding.segment - 1 for finding in self.findings], np.intp)
        weights = [finding.weight for finding in self.findings]
        return scores.exact(np.bincount(rows, weights, len(self.texts)))

    @property
    def qualities(self) -> NDArray[np.float64]:
        return scores.quality(self.error_scores)

    @property
    def grades(self) -> NDArray[np.intp]:
        return scores.grade(self.error_scores)

    @property
    def below_bar(self) -> NDArray[np.bool_]:
        return self.qualities < self.min_quality

    @property
    def passed(self) -> bool:
        return not self.below_bar.any()

    @property
    def error_score(self) -> float:
        """The whole text's, for each 100 words."""
        return float(scores.per_100_words(self.error_scores.sum(), self.words.sum()))

    @property
    def quality(self) -> float:
        return float(scores.quality(self.error_score))

    @property
    def grade(self) -> int:
        return int(scores.grade(self.error_score))

    def by_segment(self) -> list[list[Finding]]:
        grouped: list[list[Finding]] = [[] for _ in self.texts]
        for finding in self.findings:
            grouped[finding.segment - 1].append(finding)
        return grouped


def check(
    texts: Iterable[str] | str,
    language: str,
    sources: Iterable[str] | str | None = None,
    *,
    source_language: str | None = None,
    articles: Iterable[Hashable] | None = None,
    tokens: pd.DataFrame | None = None,
    settings: QualitySettings | None = None,
) -> Report:
    """Check a translation, given as its segments.

    `language` is the translation's, or a pair such as de-en. `articles` names each segment's
    article. `tokens` is a tagger's annotation, with the columns segment (from 1), position, word,
    upos, features, head, relation, start and end.
    """
    settings = settings or QualitySettings()
    paired, target = parse_languages(language)
    if target is None:
        raise InputError("give the translation's language, such as 'en'")
    source_language = source_language or paired
    delivery = CheckContext(
        Lines(_segments(texts, "texts")),
        target,
        settings,
        source=None if sources is None else Source(_segments(sources, "sources")),
        source_language=source_language and base_language(language_code(source_language)),
        articles=None if articles is None else list(articles),
        tokens=tokens,
    )
    return examine(delivery)


def examine(delivery: CheckContext) -> Report:
    """Run the checks on text that is in NFC."""
    lines, settings = delivery.lines, delivery.settings
    sources = delivery.source.texts if delivery.source else None
    for name, given in ("sources", sources), ("articles", delivery.articles):
        if given is not None and len(given) != len(lines.texts):
            raise InputError(f"there are {len(lines.texts):,} texts, but {len(given):,} {name}")

    found: dict[int, list[tuple[Check, Fault]]] = defaultdict(list)
    not_checked = []
    for unit in _enabled(settings):
        try:
            for fault in unit.find(delivery):
                found[fault.row].append((unit, fault))
        except NotComputable as lack:
            not_checked.append(NotChecked(unit.name, unit.kind, lack.reason, lack.remedy))
    findings = [f for row in sorted(found) for f in _findings(row, found[row], delivery)]
    return Report(lines.texts, findings, not_checked, _word_counts(delivery), settings.min_quality)


def _segments(texts: Iterable[str] | str, name: str) -> list[str]:
    segments = [texts] if isinstance(texts, str) else list(texts)
    for number, segment in enumerate(segments, 1):
        if not isinstance(segment, str):
            raise InputError(f"segment {number} of the {name} is {segment!r}, not text")
    # Lines from Python's `open` keep their ends, and a byte-order mark.
    return [nfc(segment.removeprefix("\ufeff").rstrip("\r\n")) for segment in segments]


def _enabled(settings: QualitySettings) -> list[Check]:
    known = {name for unit in CHECKS for name in (unit.name, unit.kind)}
    for name in settings.disable:
        if name not in known:
            raise InputError(unknown_name("check", name, known))
    return [unit for unit in CHECKS if {unit.name, unit.kind}.isdisjoint(settings.disable)]


def _findings(row: int, faults: list[tuple[Check, Fault]], delivery: CheckContext) -> list[Finding]:
    """One finding for each fault: a stretch of text is blamed only once."""
    text, settings = delivery.lines.texts[row], delivery.settings
    ignored = delivery.shared(_ignored)
    taken = bytearray(len(text))
    for match in ignored.finditer(text) if ignored else ():
        taken[match.start() : match.end()] = b"\1" * len(match[0])
    findings = []
    for unit, (place, message, fix) in faults:
        start, end = place[1:3] if isinstance(place, Span) else (0, len(text))
        if isinstance(place, Span):
            if taken.find(2, start, end) >= 0 or (start < end and taken.find(0, start, end) < 0):
                continue
            taken[start:end] = b"\2" * (end - start)
        severity = settings.severity(unit.kind)
        weight = settings.weight(severity)
        findings.append(
            Finding(row + 1, unit.kind, severity, start, end, message, fix, unit.name, weight)
        )
        if unit.kind in ("empty", "untranslated"):
            break
    return sorted(findings, key=lambda finding: (finding.start, finding.end))


def _ignored(delivery: CheckContext) -> regex.Pattern[str] | None:
    phrases = [nfc(phrase.strip()) for phrase in delivery.settings.ignore if phrase.strip()]
    return regex.compile(r"(?i)(?<!\w)\L<all>(?!\w)", all=phrases) if phrases else None


def _word_counts(delivery: CheckContext) -> NDArray[np.intp]:
    lines = delivery.lines
    if not delivery.conventions.spaced:
        return np.array(list(map(count_words, lines.texts)), np.intp)
    return lines.count(lines.chunks)
