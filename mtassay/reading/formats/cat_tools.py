"""What CAT tools record about a segment: its MT proposals, its editor, and the time it took."""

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
_MOST_DIGITS = 14
_EPOCH = datetime(1970, 1, 1)
_MILLISECONDS = 1000


@dataclass(slots=True)
class History:
    # The target of each proposal, by the name of its engine.
    proposals: dict[str, Element | None]
    # The engine that the translator started from, where the file says.
    engine: str | None = None
    # Whether the target is still that engine's own text.
    raw: bool = False
    confirmed: bool = True
    effort: Effort | None = None


def history(unit: Element, parts: Parts, target: Element | None, segment: str | None) -> History:
    """The history of one segment of a unit, from those of the unit's parts that concern it."""
    story = History({})
    _standard(story, parts, target)
    if "seg-defs" in parts:
        _trados(story, parts["seg-defs"][0], segment)
    elif (confirmed := unit.get(_PHRASE_CONFIRMED)) is not None:
        story.confirmed = confirmed not in ("0", "false")
        _phrase(story, unit, parts)
    elif (status := unit.get(f"{MEMOQ}status")) is not None:
        story.confirmed = "Confirmed" in status or status == "Proofread"
        _memoq(story, unit, parts)
    return story


def parts_by_segment(parts: Parts) -> Callable[[str | None], Parts]:
    """Deal out the parts of a unit that has several segments, in one pass over them."""
    proposals, matches, definitions = (defaultdict[str | None, list](list) for _ in range(3))
    for match in parts.get("alt-trans", ()):
        proposals[match.get("mid", "")].append(match)
    for match in chain(*parts.get("matches", ())):
        matches[re.split("[#=]", match.get("ref", ""))[-1]].append(match)
    for definition in chain(*parts.get("seg-defs", ())):
        definitions[_trados_segment(definition)].append(definition)

    def own(segment: str | None) -> Parts:
        found = {"alt-trans": proposals[segment], "matches": [matches[segment]]}
        return parts | found | ({"seg-defs": [definitions[segment]]} if definitions else {})

    return own


def without_phrase_tags(text: str) -> str:
    """Phrase writes its inline tags as text: {1}, and {b>bold<b}."""
    return " ".join(filter(None, _PHRASE_TAG.sub("", text).split(" ")))


def with_phrase_tags_shown(text: str) -> str:
    """As the tags of any other XLIFF are shown, but for the mark of a join."""
    return _PHRASE_TAG.sub(lambda tag: _SHOWN_AS[tag[0][0] + tag[0][-1]], text.replace("{j}", ""))


def _standard(story: History, parts: Parts, target: Element | None) -> None:
    for match in parts.get("alt-trans", ()):
        origin = match.get("origin") or match.get("tool-id") or match.get("tool") or ""
        if (engine := _machine(origin)) and engine not in story.proposals:
            story.proposals[engine] = _child(match, "target")
    for matches in parts.get("matches", ()):
        for match in matches:
            if match.get("type") == "mt":
                story.proposals.setdefault(_engine(match.get("origin")), _child(match, "target"))
    if target is not None:
        # The state is on the target in XLIFF 1.2, and on its segment in XLIFF 2.
        holder = target.getparent()
        state = target.get("state") or holder.get("state") or ""
        story.confirmed = not state.startswith(_UNCONFIRMED)
        qualifier = target.get("state-qualifier") or holder.get("state-qualifier")
        if qualifier in ("leveraged-mt", "mt-suggestion"):
            story.engine, story.raw = _engine(None), True
            story.confirmed = bool(state) and story.confirmed


def _trados(story: History, definitions: Element, segment: str | None) -> None:
    """Trados keeps the name of the engine, but not its text once that has been edited."""
    for definition in definitions:
        if _trados_segment(definition) != segment:
            continue
        for origin in (definition, *definition.iter("{*}prev-origin")):
            if origin.get("origin") in _TRADOS_MACHINE:
                story.engine = _engine(origin.get("origin-system"))
                story.raw = origin is definition
                break
        story.confirmed = definition.get("conf", "Draft") != "Draft"
        values = {value.get("key"): value.text for value in definition}
        editor = values.get("last_modified_by")
        story.effort = Effort(editor, None, _moment(values.get("modified_on"), "%m/%d/%Y %H:%M:%S"))


def _trados_segment(definition: Element) -> str:
    """The halves of a split segment are "3 a" here and "3_x0020_a" in the text."""
    return definition.get("id", "").replace(" ", "_x0020_")


def _phrase(story: History, unit: Element, parts: Parts) -> None:
    # Pre-translations are often loaded through a memory, so its match counts once it was used.
    if unit.get(_PHRASE_ORIGIN) == "tm":
        for match in parts.get("alt-trans", ()):
            proposal = _child(match, "target") if match.get("origin") == _PHRASE_MEMORY else None
            if proposal is not None and proposal.text:
                story.proposals[_PHRASE_MEMORY], story.engine = proposal, _PHRASE_MEMORY
    # The editing time includes the thinking time.
    time = _child(parts["editing-stats"][-1], "editing-time") if "editing-stats" in parts else None
    seconds = None if time is None else _seconds(time.text)
    stamp = _seconds(unit.get(_PHRASE_DATE))
    date = _EPOCH + timedelta(0, int(stamp)) if stamp else None
    story.effort = Effort(unit.get(_PHRASE_EDITOR) or None, seconds, date)


def _memoq(story: History, unit: Element, parts: Parts) -> None:
    for match in parts.get("insertedmatch", ()):
        origin = match.get("source", "")
        if origin.startswith(_MEMOQ_MACHINE):
            story.engine = _engine(origin.removeprefix(_MEMOQ_MACHINE))
            story.proposals[story.engine] = _child(match, "target")
    date = _moment(unit.get(f"{MEMOQ}lastchangedtimestamp"), "%Y-%m-%dT%H:%M:%SZ")
    story.effort = Effort(unit.get(f"{MEMOQ}lastchanginguser"), None, date)


def _child(element: Element, name: str) -> Element | None:
    """Several times as quick as `find`."""
    for child in element[:]:
        if local_name(child.tag) == name:
            return child
    return None


@lru_cache
def _machine(origin: str) -> str | None:
    return _engine(origin) if _MACHINE.search(origin) else None


@lru_cache
def _engine(name: str | None) -> str:
    return safe_name(name or "", fallback="mt")


def _seconds(milliseconds: str | None) -> float | None:
    digits = milliseconds.strip() if milliseconds else ""
    return (
        int(digits) / _MILLISECONDS if digits.isdecimal() and len(digits) <= _MOST_DIGITS else None
    )


def _moment(text: str | None, form: str) -> datetime | None:
    try:
        return datetime.strptime(text, form) if text else None
    except ValueError:
        return None
