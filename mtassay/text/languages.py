"""Parsing language codes and pairs (`sk`, `en-pt_BR`), and choosing among a file's languages."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

from mtassay.core.errors import InputError

# Valid tags that do not name a single language.
_NO_LANGUAGE = {None, "und", "mul", "mis", "zxx"}


def language_code(text: str) -> str:
    if code := known_language(text):
        return code
    raise InputError(f"unknown language '{text}'; write an ISO 639 code such as cs, de or pt_BR")


@cache
def known_language(text: str) -> str | None:
    """Return the standard form of a language code, or None if it is not one."""
    import langcodes

    try:
        tag = langcodes.Language.get(text.strip())
        if not tag.is_valid() or tag.language in _NO_LANGUAGE or tag.extlangs:
            return None
        tag = tag.prefer_macrolanguage().simplify_script()
    except ValueError:
        return None
    return "_".join(filter(None, (tag.language, tag.script, tag.territory)))


def language_pair(text: str) -> tuple[str, str]:
    """The source and target of `en-sk`, `en-pt_BR` or `en-US-pt-BR`."""
    text = text.strip()
    # An underscore separates the two languages only if nothing else does.
    separators = list(re.finditer(r"\s*(?:->|[-–>→:,/])\s*", text)) or list(re.finditer("_", text))
    halves = [(text[: separator.start()], text[separator.end() :]) for separator in separators]
    pairs = [half for half in halves if all(map(known_language, half))]
    if len(pairs) > 1:
        # In en-pt-BR, only the capitals tell a region from a language.
        pairs = [pair for pair in pairs if pair[1][0].islower()]
    if len(pairs) == 1 or len(halves) == 1:
        source, target = (pairs or halves)[0]
        return language_code(source), language_code(target)
    raise InputError(f"'{text}' is not a clear pair of languages; write it as en-sk or en-pt_BR")


def choose_language(wanted: str | None, present: Collection[str], path: Path) -> str:
    """Pick `wanted` among a file's languages. A bare `pt` stands for its only regional variant."""
    matching = [c for c in present if not wanted or base_language(c) == base_language(wanted)]
    if wanted in matching:
        return wanted
    one_language = len(set(map(base_language, matching))) == 1
    if len(matching) == 1 or (one_language and len(matching) == 2 and "_" not in min(matching)):
        return max(matching)
    cause = f"has no single match for the language {wanted}" if wanted else "has several languages"
    raise InputError(f"{cause}: choose a pair with -l among {', '.join(present)}", path)


def base_language(code: str) -> str:
    """`pt` for `pt_BR`."""
    return code.replace("-", "_").partition("_")[0].lower()


# Tags that could be misread as pairs when typed in one case: each region is also a language code.
REGIONAL_TAGS = ("zh-tw", "zh-sg", "zh-mo", "pt-br", "de-ch", "fr-ch", "it-ch", "nl-be", "fr-be")


def parse_languages(text: str | None) -> tuple[str | None, str | None]:
    """Source and target, from a pair such as en-sk or from a target alone: sk, pt-BR, zh_Hant."""
    if not text:
        return None, None
    tag_like = re.fullmatch(r"[a-z]+([-_][A-Z0-9]\w+)+", text) or text.lower() in REGIONAL_TAGS
    if text.isalpha() or (tag_like and known_language(text)):
        return None, language_code(text)
    try:
        return language_pair(text)
    except InputError:
        if known_language(text):
            return None, language_code(text)
        raise
