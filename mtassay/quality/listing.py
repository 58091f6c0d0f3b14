"""Formatting a check report for `mtassay check`: as rows for JSON or CSV, and as text."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from mtassay.quality.checking import Finding, Report

CONTEXT_WIDTH = 40
_FIELDS = ("kind", "severity", "start", "end", "message", "fix", "check")


def segment_rows(report: Report) -> Iterator[dict[str, Any]]:
    not_checked = [skipped.check for skipped in report.not_checked]
    scores = report.error_scores.tolist(), report.qualities.tolist(), report.grades.tolist()
    rows = zip(*scores, report.by_segment(), strict=True)
    for segment, (error_score, quality, grade, findings) in enumerate(rows, 1):
        yield {
            "segment": segment,
            "error_score": error_score,
            "quality": quality,
            "grade": grade,
            "findings": [{name: getattr(found, name) for name in _FIELDS} for found in findings],
            "not_checked": not_checked,
        }


def describe(finding: Finding) -> str:
    message = finding.message
    if finding.fix is not None:
        message += f"; write '{finding.fix}'" if finding.fix else "; remove it"
    return f"{finding.severity} {finding.kind}: {truncate(message, 5 * CONTEXT_WIDTH)}"


def in_context(finding: Finding, text: str) -> str:
    """Quote the text around a finding, marking its span with ⟦ ⟧ so that even spaces show."""
    start, end = max(0, finding.start - CONTEXT_WIDTH), finding.end + CONTEXT_WIDTH
    before = "…" * (start > 0) + text[start : finding.start]
    after = text[finding.end : end] + "…" * (end < len(text))
    return f"{before}⟦{truncate(text[finding.start : finding.end], 2 * CONTEXT_WIDTH)}⟧{after}"


def truncate(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[:width]}…"


def summary(report: Report) -> str:
    return (
        f"{report.below_bar.sum():,} of {len(report.texts):,} segments below the bar of "
        f"{report.min_quality:g}. Findings: {len(report.findings):,}. Error score for each 100 "
        f"words: {report.error_score:.2f}, which is quality {report.quality:.2f} and grade "
        f"{report.grade}."
    )


def not_checked_messages(report: Report) -> list[str]:
    """Return a sentence for each reason why checks could not run."""
    checks = defaultdict(list)
    for skipped in report.not_checked:
        checks[f"{skipped.reason} {skipped.remedy}"].append(skipped.check)
    return [f"Not checked ({', '.join(names)}): {why}" for why, names in checks.items()]
