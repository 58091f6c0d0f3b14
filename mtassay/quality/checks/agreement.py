"""Checking that adjectives agree with their nouns, from a tagger's annotation."""

from functools import cache

from mtassay.core.errors import NotComputable
from mtassay.quality.context import CheckContext, Findings, RawFinding
from mtassay.quality.span import Span

FEATURES = ("Gender", "Number", "Case")
# In these languages adjectives do not agree, so a missing tagger does not matter.
_NO_AGREEMENT = frozenset({"en", "zh", "ja", "ko", "th", "vi", "id", "ms", "tr", "hu", "fa"})


def agreement(context: CheckContext) -> Findings:
    if context.language in _NO_AGREEMENT:
        return
    tokens = context.tokens
    if tokens is None or tokens.empty:
        raise NotComputable(
            "Whether adjectives agree with their nouns was not checked, as the text is not tagged.",
            "`mtassay run` tags it, where the stanza extra and the language's model are installed.",
        )
    modifiers = tokens[(tokens["relation"] == "amod") & tokens["upos"].isin(["ADJ", "DET"])]
    nouns = tokens[tokens["upos"].isin(["NOUN", "PROPN"])]
    pairs = modifiers.merge(
        nouns, left_on=["segment", "head"], right_on=["segment", "position"], suffixes=("", "_noun")
    ).dropna(subset=["features", "features_noun", "start", "end"])
    joined = tokens[tokens["relation"] == "conj"]
    coordinated = set(zip(joined["segment"], joined["head"], strict=True))
    counts = tokens[tokens["relation"].str.startswith(("nummod", "det:num"), na=False)]
    counted = set(zip(counts["segment"], counts["head"], strict=True))
    features = zip(pairs["features"], pairs["features_noun"], strict=True)
    clashing = [bool(_clashes(*both)) for both in features]
    for pair in pairs.loc[clashing].to_dict("records"):
        clashes, segment = _clashes(pair["features"], pair["features_noun"]), pair["segment"]
        noun = segment, pair["head"]
        # "the first and second world wars"; "a whole five years".
        if noun in coordinated or (segment, pair["position"]) in coordinated:
            clashes -= {"Number"}
        if noun in counted:
            clashes -= {"Case"}
        if clashes:
            line = context.lines.prose[segment - 1]
            what = " and ".join(name.lower() for name in FEATURES if name in clashes)
            yield RawFinding(
                Span(segment - 1, int(pair["start"]), int(pair["end"]), line),
                f"'{pair['word']}' does not agree with '{pair['word_noun']}' in {what}",
            )


@cache
def _clashes(first: str, second: str) -> frozenset[str]:
    a, b = _values(first), _values(second)
    return frozenset(name for name in FEATURES if name in a and name in b and not a[name] & b[name])


def _values(features: str) -> dict[str, set[str]]:
    pairs = (feature.partition("=") for feature in features.split("|"))
    return {name: set(values.split(",")) for name, _, values in pairs}
