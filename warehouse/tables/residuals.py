"""Tables of compared engines, their residuals (score differences by segment) and outliers."""

import pyarrow as pa

from warehouse.columns import CORPUS, MEMBER_CORPUS, METRIC_COLUMNS, METRIC_KEY, SEGMENT
from warehouse.schema import BOOL, INTEGER, NUMBER, TEXT, Column, Table, View
from warehouse.tables.standings import METRICS

OUTLIER_Z = 2
_COMPARED = (
    Column("baseline", TEXT, "The engine version that the other is measured against."),
    Column("system", TEXT, "The engine version that is measured against the baseline."),
)

COMPARED_PAIRS = Table(
    "compared_pairs",
    "One row for each pair of engines that is compared segment by segment.",
    (
        CORPUS,
        *_COMPARED,
        Column(
            "why",
            TEXT,
            "The first that applies: requested (in the settings), version (successive versions), "
            "approach (one vendor's approaches) or baseline.",
        ),
    ),
    key=("corpus", "baseline", "system"),
)

# A list for each pair, since a row for each segment would be most of a warehouse's size.
RESIDUAL_SERIES = Table(
    "residual_series",
    "One row for each compared pair, metric, reference and member corpus: what the view residuals "
    "unpacks. Means and deviations are over all members; a deviation is 0 if nothing varies.",
    (
        *METRIC_COLUMNS,
        *_COMPARED,
        MEMBER_CORPUS,
        *(column for column in METRICS.columns if column.name in ("higher_is_better", "verdict")),
        Column("mean", NUMBER, "The mean of the pair's residuals."),
        Column("sd", NUMBER, "Their sample standard deviation."),
        Column("band_means", pa.list_(NUMBER), "The mean in each band of reference lengths."),
        Column("band_sds", pa.list_(NUMBER), "The standard deviation in each band."),
        Column("segment_numbers", pa.list_(INTEGER), "The pair's segments; NULL for 1, 2, 3, …"),
        Column("residuals", pa.list_(NUMBER), "Each segment's residual."),
        Column("bands", pa.list_(pa.int8()), "Each segment's band, from 0."),
        Column("capped", pa.list_(BOOL), "Whether each had a capped score; NULL if none had."),
    ),
    key=(*METRIC_KEY, "baseline", "system", "member_corpus"),
)

RESIDUALS = View(
    "residuals",
    "One row for each segment, compared pair, metric and reference.",
    {
        **RESIDUAL_SERIES.describe(*RESIDUAL_SERIES.key),
        "segment": SEGMENT.description,
        "residual": "The system's score minus the baseline's, both capped.",
        "z": "Sample standard deviations from the pair's mean residual.",
        "z_length": "The same, among segments of similar reference length.",
        "outlier": f"better or worse for the system if z is beyond ±{OUTLIER_Z}; else NULL.",
        "capped": "Whether either score was above the metric's cap.",
        **METRICS.describe("verdict"),
    },
    f"""
    WITH unpacked AS (
        SELECT
            corpus, reference, metric, baseline, system, member_corpus, higher_is_better, verdict,
            mean, sd, band_means, band_sds,
            unnest(coalesce(segment_numbers, generate_series(1, len(bands))::INTEGER[]))
                AS segment,
            unnest(residuals) AS residual,
            unnest(bands) + 1 AS band,
            unnest(capped) AS capped
        FROM residual_series
    )
    SELECT
        corpus, reference, metric, baseline, system, member_corpus, segment, residual,
        (residual - mean) / nullif(sd, 0) AS z,
        (residual - band_means[band]) / nullif(band_sds[band], 0) AS z_length,
        CASE WHEN abs(z) > {OUTLIER_Z} THEN
            CASE WHEN (z > 0) = higher_is_better THEN 'better' ELSE 'worse' END
        END
            AS outlier,
        coalesce(capped, false) AS capped,
        verdict
    FROM unpacked
    """,
)

OUTLIERS = View(
    "outliers",
    "One row for each residual that is an outlier, with its texts; largest z_length first, "
    "whatever its sign.",
    {
        **RESIDUALS.columns,
        "source": "The source text.",
        "reference_text": "The reference; a line for each if there are several, and for "
        "post_edit the system's own.",
        "baseline_text": "The baseline's translation.",
        "system_text": "The system's translation.",
    },
    """
    WITH reference_texts AS (
        SELECT t.corpus, t.segment, string_agg(t.text, chr(10) ORDER BY t.system) AS text
        FROM translations AS t
        JOIN systems AS s ON s.corpus = t.corpus AND s.system = t.system
        WHERE s.role = 'reference'
        GROUP BY t.corpus, t.segment
    ),
    post_edit_texts AS (
        SELECT t.corpus, t.segment, s.parent, string_agg(t.text, chr(10) ORDER BY t.system) AS text
        FROM translations AS t
        JOIN systems AS s ON s.corpus = t.corpus AND s.system = t.system
        WHERE s.role = 'post_edit'
        GROUP BY t.corpus, t.segment, s.parent
    )
    SELECT
        r.corpus, r.reference, r.metric, r.baseline, r.system, r.member_corpus, r.segment,
        r.residual, r.z, r.z_length, r.outlier, r.capped, r.verdict, s.source,
        CASE r.reference
            WHEN 'all' THEN every_reference.text
            WHEN 'post_edit' THEN post_edit.text
            ELSE named.text
        END AS reference_text,
        b.text AS baseline_text,
        t.text AS system_text
    FROM residuals AS r
    JOIN segments AS s ON s.corpus = r.member_corpus AND s.segment = r.segment
    JOIN translations AS t
        ON t.corpus = r.member_corpus AND t.segment = r.segment AND t.system = r.system
    -- Every row has a match. An inner join would let the planner pair all engines' texts first.
    LEFT JOIN translations AS b
        ON b.corpus = r.member_corpus AND b.segment = r.segment AND b.system = r.baseline
    LEFT JOIN translations AS named
        ON named.corpus = r.member_corpus AND named.segment = r.segment
        AND named.system = r.reference
    LEFT JOIN reference_texts AS every_reference
        ON every_reference.corpus = r.member_corpus AND every_reference.segment = r.segment
    LEFT JOIN post_edit_texts AS post_edit
        ON post_edit.corpus = r.member_corpus AND post_edit.segment = r.segment
        AND post_edit.parent = r.system
    WHERE r.outlier IS NOT NULL
    ORDER BY
        abs(r.z_length) DESC NULLS LAST,
        r.corpus, r.reference, r.metric, r.baseline, r.system, r.member_corpus, r.segment
    """,
)
