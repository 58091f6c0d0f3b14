"""Attributing human judgements to the version that was judged, after its file is overwritten."""

from collections.abc import Collection, Iterable

import pandas as pd

from mtassay.core.corpus import System

# A ranking's name may be derived from its position in the file, which later rows can shift.
_NOT_IDENTIFYING = ["segment", "system", "ranking"]


def bind_to_versions(
    rows: pd.DataFrame, segments: pd.DataFrame, former: Iterable[tuple[System, Collection[str]]]
) -> pd.DataFrame:
    """Add each row's `identity`, and move the rows that judged a former version to that version."""
    identities, systems = _identities(rows, segments), rows["system"].copy()
    for version, made_on_it in former:
        systems[identities.isin(made_on_it) & (systems == version.former_name)] = version.name
    return rows.assign(system=systems, identity=identities)


def _identities(rows: pd.DataFrame, segments: pd.DataFrame) -> pd.Series:
    """Identify each row by its segment, its values, and a count that tells duplicates apart."""
    # Unlike its number, a segment's position in its article stays the same as articles are added.
    in_article = segments["article"].astype(str) + " " + segments["sentence"].astype(str)
    positions = in_article.where(segments["article"].notna(), segments["segment"].astype(str))
    values = rows["segment"].map(positions.set_axis(segments["segment"])).astype(str)
    for name in rows.columns.difference(_NOT_IDENTIFYING):
        values += "|" + rows[name].astype(str).fillna("")
    return values + "|" + values.groupby([rows["system"], values]).cumcount().astype(str)
