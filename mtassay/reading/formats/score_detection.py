"""Recognising scoring tools' output and mt-metrics-eval trees, which no suffix tells apart.

Every import asks, so this module loads none of their readers.
"""

import re
from pathlib import Path

_HEAD_BYTES = 200_000
_PATTERNS = {
    "comet-score --to_json": r'\A\s*\{\s*"[^\n]*?"\s*:\s*\[\s*\{\s*"(?:src|mt|ref|COMET)"\s*:',
    "metricx": r'\A\s*\{(?=.*"hypothesis"\s*:)(?=.*"prediction"\s*:)',
    "comet-score": r"Segment [01][\t ]+score: ",
    "comet-score --only_system": r"\A(?:[^\t\n]+\tscore: [-\d.]+\s*+)+\Z",
}


def scoring_tool(path: Path) -> str | None:
    """The command that wrote a file of scores; None for any other file."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        # Without its NULs, the ASCII of UTF-16 shows through. PowerShell's `>` writes that.
        head = file.read(_HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    if not any(word in head for word in ('"COMET"', '"prediction"', "score: ")):
        return None
    return next((tool for tool, pattern in _PATTERNS.items() if re.search(pattern, head)), None)


def find_test_sets(folder: Path) -> list[Path]:
    """The mt-metrics-eval test sets in a folder: itself, or those up to two levels down."""
    levels = (folder.glob(f"{depth}system-outputs") for depth in ("", "*/", "*/*/"))
    found = (sorted(p.parent for p in level if (p.parent / "sources").is_dir()) for level in levels)
    return next(filter(None, found), [])
