"""The list of all quality checks, in the order in which they run.

To add a check, write a function under `@finds` in a module of `checks`, and list it here.
"""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

_DECLARED_KIND = re.compile(r'(?m)^@finds\(\s*"([^"]+)"')


class Entry(NamedTuple):
    module: str
    # The function's name, which is also the check's name in settings and results.
    name: str

    @property
    def full_module(self) -> str:
        return f"mtassay.quality.checks.{self.module}"


# Where the spans of two findings overlap, only the earlier check's is reported.
CHECKS = (
    Entry("completeness", "empty"),
    Entry("completeness", "untranslated"),
    Entry("repetition", "repetitions"),
    Entry("completeness", "placeholders"),
    Entry("completeness", "tags"),
    Entry("completeness", "urls"),
    Entry("numbers", "numbers"),
    Entry("terms", "glossary_terms"),
    Entry("punctuation", "escapes"),
    Entry("punctuation", "marks_in_words"),
    Entry("brackets", "brackets"),
    Entry("brackets", "quotes"),
    Entry("punctuation", "stray_marks"),
    Entry("spacing", "outer_spaces"),
    Entry("spacing", "misplaced_spaces"),
    Entry("spacing", "doubled_spaces"),
    Entry("spacing", "missing_spaces"),
    Entry("casing", "varying_case"),
    Entry("casing", "missing_capitals"),
    Entry("terms", "glossary_spellings"),
    Entry("names", "source_names"),
    Entry("casing", "stray_capitals"),
    Entry("spelling", "parted_words"),
    Entry("spelling", "joined_words"),
    Entry("spelling", "spelling"),
    Entry("casing", "first_capital"),
    Entry("pronouns", "pronoun_gender"),
    Entry("plurals", "noun_number"),
    Entry("agreement", "agreement"),
    Entry("formality", "address"),
)


def declared_kinds() -> set[str]:
    """Return every kind of finding, read from the `@finds` lines of the checks' source files.

    Importing the checks would load NumPy, and slow down a run that has nothing to do.
    """
    specs = map(find_spec, {entry.full_module for entry in CHECKS})
    sources = (Path(spec.origin).read_text("utf-8") for spec in specs if spec and spec.origin)
    return {kind for source in sources for kind in _DECLARED_KIND.findall(source)}
