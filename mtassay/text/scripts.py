"""Chinese and Japanese characters, between which no space is written."""

import re

# Han, kana and their punctuation: twice as wide as a letter, and with no blanks between words.
WIDE = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
WIDE_CHARACTER = re.compile(f"[{WIDE}]")


def blank_between(before: str, after: str) -> str:
    """What stands between two pieces of text once they are on one line."""
    return "" if WIDE_CHARACTER.match(before[-1:]) or WIDE_CHARACTER.match(after) else " "
