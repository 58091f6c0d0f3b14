"""Reading the segments that the report embeds: all of them, or the outliers and a sample."""

import duckdb

from mtassay.report.results import Texts

Connection = duckdb.DuckDBPyConnection

# What all corpora's segments may add to the page, in bytes.
BUDGET = 15_000_000
# What each thing weighs in the page, compressed, beside its text. These err on the heavy side.
_WEIGHTS = {
    "translations": 8,
    "segment_scores": 4,
    "edits": 6,
    "findings": 30,
    "residuals": 1,
}
# Outliers may take this much of a corpus's share, so that a sample of the ordinary remains.
_OUTLIER_SHARE = 0.6

_COSTS = """
    CREATE OR REPLACE TEMP TABLE costs AS
    WITH parts AS (
        SELECT corpus, segment, strlen(source) + coalesce(strlen(article), 0) AS bytes FROM segments
        UNION ALL
        SELECT corpus, segment, sum(strlen(text)) FROM translations GROUP BY corpus, segment
        UNION ALL
        {others}
    )
    SELECT corpus, segment, sum(bytes)::BIGINT AS bytes
    FROM parts SEMI JOIN segments USING (corpus, segment)
    GROUP BY corpus, segment
"""
_CHOSEN = """
    CREATE OR REPLACE TEMP TABLE chosen AS
    WITH extremes AS (
        SELECT segment, max(abs(coalesce(z_length, z))) AS extremity
        FROM residuals
        WHERE corpus = $corpus AND verdict AND outlier IS NOT NULL
        GROUP BY segment
    ),
    favoured AS (
        SELECT segment, bytes,
            extremity IS NOT NULL AND $for_outliers
                >= sum(bytes) OVER (ORDER BY extremity DESC NULLS LAST, segment) AS first
        FROM costs LEFT JOIN extremes USING (segment)
        WHERE corpus = $corpus
    )
    SELECT segment FROM favoured
    QUALIFY sum(bytes) OVER (ORDER BY first DESC, hash(segment), segment) <= $share
"""
_NUMBERED = """
    CREATE OR REPLACE TEMP TABLE numbered AS
    SELECT corpus, segment, system, row_number() OVER (ORDER BY segment, system) - 1 AS row
    FROM translations SEMI JOIN chosen USING (segment)
    WHERE corpus = $corpus
"""
_OF_CHOSEN = "JOIN numbered USING (corpus, segment, system) WHERE corpus = $corpus"
_FRAMES = {
    "segments": """
        SELECT segment, domain, article, source FROM segments SEMI JOIN chosen USING (segment)
        WHERE corpus = $corpus ORDER BY segment
    """,
    "translations": f"""
        SELECT segment, system, text, translator, seconds FROM translations {_OF_CHOSEN}
        ORDER BY row
    """,
    "scores": f"""
        SELECT reference, metric, list(row) AS rows, list(score) AS scores
        FROM segment_scores {_OF_CHOSEN} GROUP BY reference, metric ORDER BY reference, metric
    """,
    "outliers": f"""
        SELECT reference, metric, baseline, system, segment, outlier, round(z_length, 2) AS z_length
        FROM residuals {_OF_CHOSEN} AND outlier IS NOT NULL
        ORDER BY reference, metric, baseline, system, segment
    """,
    "edits": f"""
        SELECT
            row, reference, reference_system, kind,
            output_start AS start, output_end - output_start AS length,
            reference_start, reference_end - reference_start AS reference_length
        FROM edits {_OF_CHOSEN} ORDER BY row, reference, number
    """,
    "findings": f"""
        SELECT row, kind, severity, start, "end" - start AS length, message
        FROM findings {_OF_CHOSEN} ORDER BY row, finding
    """,
}


def read_texts(connection: Connection, budget: int = BUDGET) -> dict[str, Texts]:
    """By corpus. The smallest goes first, and leaves to the others what it does not need."""
    others = " UNION ALL ".join(
        f"SELECT corpus, segment, {weight} * count(*) FROM {table} GROUP BY corpus, segment"
        for table, weight in _WEIGHTS.items()
    )
    connection.execute(_COSTS.format(others=others))
    sizes = (
        "SELECT corpus, count(*), sum(bytes) FROM costs GROUP BY corpus ORDER BY sum(bytes), corpus"
    )
    corpora = connection.sql(sizes).fetchall()
    texts: dict[str, Texts] = {}
    for corpus, total, cost in corpora:
        share = min(cost, budget // (len(corpora) - len(texts)))
        budget -= share
        place = {"corpus": corpus}
        connection.execute(
            _CHOSEN, place | {"share": share, "for_outliers": share * _OUTLIER_SHARE}
        )
        connection.execute(_NUMBERED, place)
        frames = {
            name: connection.sql(q, params=place).to_arrow_table() for name, q in _FRAMES.items()
        }
        texts[corpus] = Texts(total, **frames)
    return texts
