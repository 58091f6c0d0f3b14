"""Keeping people's verdicts with the output that they saw, after that output is overwritten."""

from collections.abc import Collection, Iterable

import pandas as pd

from mtassay.core.corpus import System

# A screen's name may be made up from its place in the file, which later rows can shift.
_NOT_IDENTIFYING = ["segment", "system", "ranking"]


def bound_to_versions(
    rows: pd.DataFrame, segments: pd.DataFrame, former: Iterable[tuple[System, Collection[str]]]
) -> pd.DataFrame:
    """Add each row's `identity`, and give a former version the rows that were made on it."""
    identities, systems = _identities(rows, segments), rows["system"].copy()
    for version, made_on_it in former:
        systems[identities.isin(made_on_it) & (systems == version.former_name)] = version.name
    return rows.assign(system=systems, identity=identities)


def _identities(rows: pd.DataFrame, segments: pd.DataFrame) -> pd.Series:
    """A row's segment and values, and which of its system's rows with those values it is."""
    # Unlike its number, a segment's place in its article outlives the arrival of other articles.
    in_article = segments["article"].astype(str) + " " + segments["sentence"].astype(str)
    places = in_article.where(segments["article"].notna(), segments["segment"].astype(str))
    values = rows["segment"].map(places.set_axis(segments["segment"])).astype(str)
    for name in rows.columns.difference(_NOT_IDENTIFYING):
        values += "|" + rows[name].astype(str).fillna("")
    return values + "|" + values.groupby([rows["system"], values]).cumcount().astype(str)
