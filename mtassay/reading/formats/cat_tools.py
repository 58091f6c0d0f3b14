"""Reading an XLIFF segment's MT proposals, state and effort: standard, Trados, Phrase or memoQ."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import chain

from mtassay.reading.formats.naming import safe_name
from mtassay.reading.formats.parallel_corpus import Effort
from mtassay.reading.xml_stream import Element, local_name

# A unit's children by their names, whatever their namespace.
type Parts = dict[str, list[Element]]

PHRASE = "{http://www.memsource.com/mxlf/2.0}"
MEMOQ = "{MQXliff}"
_MACHINE = re.compile(
    r"(?<![a-z])[ans]?mt(?![a-z])|machine|google|deepl|microsoft|amazon|modernmt|systran|gpt",
    re.IGNORECASE,
)
_MEMOQ_MACHINE = "MT /"
_PHRASE_MEMORY = "memsource-tm"
_PHRASE_CONFIRMED, _PHRASE_ORIGIN = f"{PHRASE}confirmed", f"{PHRASE}trans-origin"
_PHRASE_EDITOR, _PHRASE_DATE = f"{PHRASE}modified-by", f"{PHRASE}modified-at"
_PHRASE_TAG = re.compile(r"\{(?:\d+|j)\}|\{(?:\d+|[biu_^]+)>|<(?:\d+|[biu_^]+)\}")
_SHOWN_AS = {"{}": "<x/>", "{>": "<g>", "<}": "</g>"}
_UNCONFIRMED = ("new", "needs-", "initial")
_TRADOS_MACHINE = {"mt", "nmt", "amt"}
_MAX_DIGITS = 14
_EPOCH = datetime(1970, 1, 1)


@dataclass(slots=True)
class History:
    # The target of each proposal, by the name of its engine.
    proposals: dict[str, Element | None]
    # The engine that the translator started from, where the file says.
    engine: str | None = None
    # Whether the target is still that engine's unedited output.
    raw: bool = False
    confirmed: bool = True
    effort: Effort | None = None


def read_history(
    unit: Element, parts: Parts, target: Element | None, segment: str | None
) -> History:
    """The history of one segment. `parts` holds only what concerns that segment."""
    record = History({})
    _read_standard(record, parts, target)
    if "seg-defs" in parts:
        _read_trados(record, parts["seg-defs"][0], segment)
    elif (confirmed := unit.get(_PHRASE_CONFIRMED)) is not None:
        record.confirmed = confirmed not in ("0", "false")
        _read_phrase(record, unit, parts)
    elif (status := unit.get(f"{MEMOQ}status")) is not None:
        record.confirmed = "Confirmed" in status or status == "Proofread"
        _read_memoq(record, unit, parts)
    return record


def parts_by_segment(parts: Parts) -> Callable[[str | None], Parts]:
    """Group a unit's parts by segment, in one pass, and return a function that looks them up."""
    proposals, matches, definitions = (defaultdict[str | None, list](list) for _ in range(3))
    for match in parts.get("alt-trans", ()):
        proposals[match.get("mid", "")].append(match)
    for match in chain(*parts.get("matches", ())):
        matches[re.split("[#=]", match.get("ref", ""))[-1]].append(match)
    for definition in chain(*parts.get("seg-defs", ())):
        definitions[_trados_segment(definition)].append(definition)

    def segment_parts(segment: str | None) -> Parts:
        found = {"alt-trans": proposals[segment], "matches": [matches[segment]]}
        return parts | found | ({"seg-defs": [definitions[segment]]} if definitions else {})

    return segment_parts


def replace_phrase_tags(text: str, show: bool) -> str:
    """Remove the tags that Phrase writes as text ({1}, {b>bold<b}), or show them as XLIFF's."""
    if "}" not in text and "{" not in text:
        return text
    if not show:
        return " ".join(filter(None, _PHRASE_TAG.sub("", text).split(" ")))
    # {j} only marks where two segments were joined.
    return _PHRASE_TAG.sub(lambda tag: _SHOWN_AS[tag[0][0] + tag[0][-1]], text.replace("{j}", ""))


def _read_standard(record: History, parts: Parts, target: Element | None) -> None:
    for match in parts.get("alt-trans", ()):
        origin = match.get("origin") or match.get("tool-id") or match.get("tool") or ""
        if (engine := _engine_if_machine(origin)) and engine not in record.proposals:
            record.proposals[engine] = _child(match, "target")
    for match in chain(*parts.get("matches", ())):
        if match.get("type") == "mt":
            record.proposals.setdefault(_engine(match.get("origin")), _child(match, "target"))
    if target is not None:
        # The state is on the target in XLIFF 1.2, and on its segment in XLIFF 2.
        holder = target.getparent()
        state = target.get("state") or holder.get("state") or ""
        record.confirmed = not state.startswith(_UNCONFIRMED)
        qualifier = target.get("state-qualifier") or holder.get("state-qualifier")
        if qualifier in ("leveraged-mt", "mt-suggestion"):
            record.engine, record.raw = _engine(None), True
            record.confirmed = bool(state) and record.confirmed


def _read_trados(record: History, definitions: Element, segment: str | None) -> None:
    """Trados keeps the name of the engine, but not its text once that has been edited."""
    for definition in definitions:
        if _trados_segment(definition) != segment:
            continue
        for origin in (definition, *definition.iter("{*}prev-origin")):
            if origin.get("origin") in _TRADOS_MACHINE:
                record.engine = _engine(origin.get("origin-system"))
                record.raw = origin is definition
                break
        record.confirmed = definition.get("conf", "Draft") != "Draft"
        values = {value.get("key"): value.text for value in definition}
        date = _parse_date(values.get("modified_on"), "%m/%d/%Y %H:%M:%S")
        record.effort = Effort(values.get("last_modified_by"), None, date)


def _trados_segment(definition: Element) -> str:
    """The halves of a split segment are "3 a" here and "3_x0020_a" in the text."""
    return definition.get("id", "").replace(" ", "_x0020_")


def _read_phrase(record: History, unit: Element, parts: Parts) -> None:
    # MT is often loaded through a translation memory, so a match that was used is a proposal.
    if unit.get(_PHRASE_ORIGIN) == "tm":
        for match in parts.get("alt-trans", ()):
            proposal = _child(match, "target") if match.get("origin") == _PHRASE_MEMORY else None
            if proposal is not None and proposal.text:
                record.proposals[_PHRASE_MEMORY], record.engine = proposal, _PHRASE_MEMORY
    # The editing time includes the thinking time.
    time = _child(parts["editing-stats"][-1], "editing-time") if "editing-stats" in parts else None
    seconds = None if time is None else _seconds(time.text)
    stamp = _seconds(unit.get(_PHRASE_DATE))
    date = _EPOCH + timedelta(0, int(stamp)) if stamp else None
    record.effort = Effort(unit.get(_PHRASE_EDITOR) or None, seconds, date)


def _read_memoq(record: History, unit: Element, parts: Parts) -> None:
    for match in parts.get("insertedmatch", ()):
        origin = match.get("source", "")
        if origin.startswith(_MEMOQ_MACHINE):
            record.engine = _engine(origin.removeprefix(_MEMOQ_MACHINE))
            record.proposals[record.engine] = _child(match, "target")
    date = _parse_date(unit.get(f"{MEMOQ}lastchangedtimestamp"), "%Y-%m-%dT%H:%M:%SZ")
    record.effort = Effort(unit.get(f"{MEMOQ}lastchanginguser"), None, date)


def _child(element: Element, name: str) -> Element | None:
    """The first child with this name. Several times as quick as `find`."""
    for child in element[:]:
        if local_name(child.tag) == name:
            return child
    return None


@lru_cache
def _engine_if_machine(origin: str) -> str | None:
    return _engine(origin) if _MACHINE.search(origin) else None


@lru_cache
def _engine(name: str | None) -> str:
    return safe_name(name or "", fallback="mt")


def _seconds(milliseconds: str | None) -> float | None:
    digits = milliseconds.strip() if milliseconds else ""
    return int(digits) / 1000 if digits.isdecimal() and len(digits) <= _MAX_DIGITS else None


def _parse_date(text: str | None, form: str) -> datetime | None:
    try:
        return datetime.strptime(text, form) if text else None
    except ValueError:
        return None
