"""`mtassay.check`: running the quality checks on a translation, and scoring their findings."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import regex

from mtassay.core.arrays import Flags, Floats, Integers
from mtassay.core.errors import InputError, NotComputable, unknown_name
from mtassay.quality import registry, scores
from mtassay.quality.context import CheckContext, RawFinding, Source, cached
from mtassay.quality.lines import Lines, count_words
from mtassay.quality.registry import Check, Severity
from mtassay.quality.settings import QualitySettings
from mtassay.quality.span import Span
from mtassay.text.decoding import nfc
from mtassay.text.languages import base_language, language_code, parse_languages

if TYPE_CHECKING:
    import pandas as pd

# The states of a segment's characters, while its findings are collected.
_FREE, _IGNORED, _REPORTED = b"f", b"i", b"r"


class Finding(NamedTuple):
    # Counted from 1.
    segment: int
    kind: str
    severity: Severity
    # Offsets in characters, from 0; the end is exclusive.
    start: int
    end: int
    message: str
    # The replacement for the text between the offsets, if one is known.
    fix: str | None
    check: str
    weight: float


class NotChecked(NamedTuple):
    check: str
    kind: str
    reason: str
    remedy: str


@dataclass(frozen=True)
class Report:
    """What the checks found. The arrays have an element for each segment."""

    texts: Sequence[str]
    findings: list[Finding]
    not_checked: list[NotChecked]
    words: Integers
    min_quality: float

    @cached_property
    def error_scores(self) -> Floats:
        rows = np.array([finding.segment - 1 for finding in self.findings], np.intp)
        weights = [finding.weight for finding in self.findings]
        return scores.round_score(np.bincount(rows, weights, len(self.texts)))

    @property
    def qualities(self) -> Floats:
        return scores.quality(self.error_scores)

    @property
    def grades(self) -> Integers:
        return scores.grade(self.error_scores)

    @property
    def below_bar(self) -> Flags:
        return self.qualities < self.min_quality

    @property
    def passed(self) -> bool:
        return not self.below_bar.any()

    @property
    def error_score(self) -> float:
        """The whole text's error score for each 100 words."""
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
    tokens: "pd.DataFrame | None" = None,  # noqa: UP037  # Or `inspect.signature` would fail.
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
    context = CheckContext(
        Lines(_segments(texts, "texts")),
        target,
        settings,
        source=None if sources is None else Source(_segments(sources, "sources")),
        source_language=source_language and base_language(language_code(source_language)),
        articles=None if articles is None else list(articles),
        tokens=tokens,
    )
    return run_checks(context)


def run_checks(context: CheckContext) -> Report:
    """Run the enabled checks. The texts must be in NFC."""
    lines, settings = context.lines, context.settings
    sources = context.source.texts if context.source else None
    for name, given in ("sources", sources), ("articles", context.articles):
        if given is not None and len(given) != len(lines.texts):
            raise InputError(f"there are {len(lines.texts):,} texts, but {len(given):,} {name}")

    found: dict[int, list[tuple[Check, RawFinding]]] = defaultdict(list)
    not_checked = []
    for each in _enabled_checks(settings):
        find = resolve_name(f"mtassay.quality.checks.{each.module}:{each.name}")
        try:
            for raw in find(context):
                found[raw.row].append((each, raw))
        except NotComputable as error:
            not_checked.append(NotChecked(each.name, each.kind, error.reason, error.remedy))
    findings = [f for row in sorted(found) for f in _findings(row, found[row], context)]
    if context.conventions.spaced:
        words = lines.count_by_row(lines.chunks)
    else:
        words = np.array(list(map(count_words, lines.texts)), np.intp)
    return Report(lines.texts, findings, not_checked, words, settings.min_quality)


def _segments(texts: Iterable[str] | str, name: str) -> list[str]:
    segments = [texts] if isinstance(texts, str) else list(texts)
    for number, segment in enumerate(segments, 1):
        if not isinstance(segment, str):
            raise InputError(f"segment {number} of the {name} is {segment!r}, not text")
    # Lines from Python's `open` keep their line breaks, and a byte-order mark.
    return [nfc(segment.removeprefix("\ufeff").rstrip("\r\n")) for segment in segments]


def _enabled_checks(settings: QualitySettings) -> list[Check]:
    checks = registry.CHECKS
    known = {name for each in checks for name in (each.name, each.kind)}
    for name in settings.disable:
        if name not in known:
            raise InputError(unknown_name("check", name, known))
    return [each for each in checks if {each.name, each.kind}.isdisjoint(settings.disable)]


def _findings(
    row: int, found: list[tuple[Check, RawFinding]], context: CheckContext
) -> list[Finding]:
    """Complete a segment's findings, dropping those that are ignored or overlap earlier ones."""
    text, settings, ignored = context.lines.texts[row], context.settings, _ignored(context)
    states = bytearray(_FREE * len(text))
    for match in ignored.finditer(text) if ignored else ():
        states[match.start() : match.end()] = _IGNORED * len(match[0])
    findings = []
    for each, (span, message, fix) in found:
        start, end = 0, len(text)
        if isinstance(span, Span):
            start, end = span.start, span.end
            covered = states[start:end]
            if _REPORTED in covered or (start < end and _FREE not in covered):
                continue
            states[start:end] = _REPORTED * (end - start)
        severity = settings.severities.get(each.kind, each.severity)
        weight = settings.weight(severity)
        findings.append(
            Finding(row + 1, each.kind, severity, start, end, message, fix, each.name, weight)
        )
        if each.exclusive:
            break
    return sorted(findings, key=lambda finding: (finding.start, finding.end))


@cached
def _ignored(context: CheckContext) -> regex.Pattern[str] | None:
    phrases = [nfc(phrase.strip()) for phrase in context.settings.ignore if phrase.strip()]
    return regex.compile(r"(?i)(?<!\w)\L<all>(?!\w)", all=phrases) if phrases else None
