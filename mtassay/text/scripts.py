"""Recognising Chinese and Japanese characters, so that texts in them are joined with no space."""

import re

# Han, kana and their punctuation: twice as wide as a letter, and with no spaces between words.
WIDE = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
WIDE_CHARACTER = re.compile(f"[{WIDE}]")


def space_between(before: str, after: str) -> str:
    """Return the separator for joining two texts: a space, or nothing beside a wide character."""
    return "" if WIDE_CHARACTER.match(before[-1:]) or WIDE_CHARACTER.match(after) else " "
