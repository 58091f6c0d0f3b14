"""Converting a corpus's languages to an engine's own codes, or to English names for a prompt."""

from collections.abc import Mapping
from typing import NamedTuple

from mtassay.text.languages import base_language, known_language


class Pair(NamedTuple):
    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"


def engine_code(
    language: str, user_codes: Mapping[str, str], vendor_codes: Mapping[str, str]
) -> str:
    """Return the user's code for a language, else the vendor's, else the base language.

    A code for `zh_Hant` serves `zh_Hant_TW` too, and one for `zh` serves the rest.
    """
    parts = language.split("_")
    broader = ["_".join(parts[:length]) for length in range(len(parts), 0, -1)]
    for codes in ({known_language(name): code for name, code in user_codes.items()}, vendor_codes):
        for name in broader:
            if name in codes:
                return codes[name]
    return base_language(language)


def chinese(simplified: str, traditional: str) -> dict[str, str]:
    return {"zh": simplified} | dict.fromkeys(("zh_Hant", "zh_TW", "zh_HK", "zh_MO"), traditional)


def english_name(language: str) -> str:
    """`Portuguese (Brazil)` for `pt_BR`."""
    from babel import Locale

    english = Locale("en")
    name, *subtags = language.split("_")
    details = [english.scripts.get(tag) or english.territories.get(tag, tag) for tag in subtags]
    return english.languages.get(name, name) + (f" ({', '.join(details)})" if details else "")
