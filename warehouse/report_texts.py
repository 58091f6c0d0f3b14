"""Reads the segments that the report embeds, with their translations, scores, edits and findings.

If they exceed the page's budget of bytes, it chooses the outliers and a sample of the rest.
"""

from mtassay.report.results import Texts
from warehouse.sql import Connection

# What all corpora's segments may add to the page, in bytes.
BUDGET = 15_000_000
# The compressed bytes that a row adds to the page, apart from its text. These are overestimates.
_TRANSLATION_BYTES, _SCORE_BYTES, _RESIDUAL_BYTES, _EDIT_BYTES, _FINDING_BYTES = 8, 4, 1, 6, 30
# Outliers may take this much of a corpus's share, so that ordinary segments are sampled too.
_OUTLIER_SHARE = 0.6

# Counting the largest tables by segment would be most of the report's time. So a segment's cost
# assumes that every translation has equally many scores, and edits in proportion to its length.
_COSTS = f"""
    CREATE OR REPLACE TEMP TABLE costs AS
    WITH scores AS (SELECT corpus, count(*) AS scores FROM segment_scores GROUP BY corpus),
    pairs AS (SELECT corpus, sum(len(bands)) AS residuals FROM residual_series GROUP BY corpus),
    changes AS (SELECT corpus, count(*) AS edits FROM edits GROUP BY corpus),
    found AS (SELECT corpus, segment, count(*) AS findings FROM findings GROUP BY corpus, segment),
    texts AS (
        SELECT corpus, segment, count(*) AS texts, sum(strlen(text)) AS size,
            texts / sum(texts) OVER (PARTITION BY corpus) AS share_of_texts,
            size / greatest(sum(size) OVER (PARTITION BY corpus), 1) AS share_of_size
        FROM translations GROUP BY corpus, segment
    )
    SELECT corpus, segment, list_sum([
        strlen(source), strlen(article), size,
        {_TRANSLATION_BYTES} * texts, {_FINDING_BYTES} * findings,
        {_SCORE_BYTES} * scores * share_of_texts, {_RESIDUAL_BYTES} * residuals * share_of_texts,
        {_EDIT_BYTES} * edits * share_of_size
    ])::BIGINT AS bytes
    FROM segments
    LEFT JOIN texts USING (corpus, segment)
    LEFT JOIN found USING (corpus, segment)
    LEFT JOIN scores USING (corpus)
    LEFT JOIN pairs USING (corpus)
    LEFT JOIN changes USING (corpus)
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
    SELECT segment, system, row_number() OVER (ORDER BY segment, system) - 1 AS row
    FROM translations SEMI JOIN chosen USING (segment)
    WHERE corpus = $corpus
"""
# The semi join drops most rows by segment number alone, before any system's name is compared.
_OF_CHOSEN = """
    SEMI JOIN chosen USING (segment) JOIN numbered USING (segment, system) WHERE corpus = $corpus
"""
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
    """Read each corpus's texts, smallest first, so that its unused budget passes to the others."""
    connection.execute(_COSTS)
    sizes = "SELECT corpus, count(*), sum(bytes) AS cost FROM costs GROUP BY corpus"
    corpora = connection.sql(f"{sizes} ORDER BY cost, corpus").fetchall()
    texts: dict[str, Texts] = {}
    for corpus, total, cost in corpora:
        share = min(cost, budget // (len(corpora) - len(texts)))
        budget -= share
        params = {"corpus": corpus}
        limits = {"share": share, "for_outliers": share * _OUTLIER_SHARE}
        connection.execute(_CHOSEN, params | limits)
        connection.execute(_NUMBERED, params)
        frames = {
            name: connection.sql(q, params=params).to_arrow_table() for name, q in _FRAMES.items()
        }
        texts[corpus] = Texts(total, **frames)
    return texts
