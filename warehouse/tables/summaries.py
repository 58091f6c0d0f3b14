"""Views for the report: residual bands, ANOVA conclusions, engine groups and text similarity."""

from warehouse.columns import METRIC_KEY
from warehouse.schema import View
from warehouse.tables.analyses import ANOVA, HOMOGENEOUS_GROUPS
from warehouse.tables.residuals import RESIDUAL_SERIES
from warehouse.tables.words import SIMILARITY

RESIDUAL_BANDS = View(
    "residual_bands",
    "One row for each pair of engines, metric and reference: the mean and spread of its residuals. "
    "A pair that is not in compared_pairs takes them from post_hoc, on the ANOVA's segments, "
    "unless its scores are people's or some segments are repeats.",
    {
        **RESIDUAL_SERIES.describe(*METRIC_KEY, "baseline", "system"),
        "compared": "Whether the pair has rows in residuals.",
        "mean": "The mean of the system's segment scores minus the baseline's, both capped.",
        "sd": "Their sample standard deviation; NULL where it is not known.",
        "segments": "How many segments the row is based on.",
    },
    """
    WITH of_residuals AS (
        SELECT
            corpus, reference, metric, baseline, system, true AS compared,
            mean, CASE WHEN sum(len(bands)) > 1 THEN sd END AS sd,
            sum(len(bands))::BIGINT AS segments
        FROM residual_series
        GROUP BY corpus, reference, metric, baseline, system, mean, sd
    ),
    other_pairs AS (
        SELECT
            corpus, reference, metric, system_b AS baseline, system_a AS system,
            evidence = 'people' OR df + 1 < anova.segments AS from_scores,
            mean_difference, t, df, coalesce(cap, 'infinity'::DOUBLE) AS score_cap
        FROM post_hoc AS test
        JOIN metrics USING (corpus, reference, metric)
        JOIN (FROM anova WHERE effect = 'system') AS anova USING (corpus, reference, metric)
        ANTI JOIN compared_pairs AS pair
            ON pair.corpus = test.corpus
            AND least(pair.baseline, pair.system) = least(system_a, system_b)
            AND greatest(pair.baseline, pair.system) = greatest(system_a, system_b)
    ),
    of_tests AS (
        -- A paired t is the mean over its standard error, which gives the deviation back.
        SELECT
            corpus, reference, metric, baseline, system, false AS compared, mean_difference AS mean,
            CASE WHEN t IS NULL THEN 0 ELSE mean_difference * sqrt(df + 1) / nullif(t, 0) END AS sd,
            df + 1 AS segments
        FROM other_pairs
        WHERE NOT from_scores
    ),
    of_scores AS (
        -- People's scores are tested on pseudo-values, which spread more widely than the scores.
        -- Repeats are averaged for the tests, but each has its own residual.
        SELECT
            corpus, reference, metric, baseline, pair.system, false AS compared,
            avg(least(own.score, score_cap) - least(base.score, score_cap)) AS mean,
            stddev_samp(least(own.score, score_cap) - least(base.score, score_cap)) AS sd,
            count(*) AS segments
        FROM other_pairs AS pair
        JOIN segment_scores AS own USING (corpus, reference, metric, system)
        JOIN segment_scores AS base USING (corpus, reference, metric, segment)
        WHERE from_scores AND base.system = baseline
        GROUP BY corpus, reference, metric, baseline, pair.system
    )
    FROM of_residuals UNION ALL FROM of_tests UNION ALL FROM of_scores
    """,
)

ANOVA_VERDICTS = View(
    "anova_verdicts",
    "One row for each row of anova: the p-value to report, given Mauchly's test of sphericity.",
    {
        **ANOVA.describe(*METRIC_KEY, "effect", "f", "df1", "df2", "mauchly_w", "mauchly_p"),
        "sphericity": "holds, violated, untested (too few segments), or trivial (two levels).",
        **ANOVA.describe("epsilon_gg"),
        "p_value": "anova's p_gg where sphericity is violated or untested, and else its p_value.",
        "significant": "Whether that p-value is under alpha.",
        **ANOVA.describe("partial_eta_squared", "confounded", "segments", "capped"),
        **ANOVA.describe("p_clustered"),
    },
    """
    WITH judged AS (
        SELECT
            anova.*,
            alpha,
            CASE
                WHEN df1 = 1 THEN 'trivial'
                WHEN mauchly_p IS NULL THEN 'untested'
                WHEN mauchly_p < alpha THEN 'violated'
                ELSE 'holds'
            END AS sphericity,
            coalesce(CASE WHEN sphericity IN ('violated', 'untested') THEN p_gg END, p_value)
                AS p_read
        FROM anova
        JOIN metrics USING (corpus, reference, metric)
    )
    SELECT
        corpus, reference, metric, effect, f, df1, df2, mauchly_w, mauchly_p, sphericity,
        epsilon_gg, p_read AS p_value, p_read < alpha AS significant, partial_eta_squared,
        confounded, segments, capped, p_clustered
    FROM judged
    """,
)

ENGINE_GROUPS = View(
    "engine_groups",
    "One row for each engine, metric and reference in homogeneous_groups, with all its groups.",
    {
        **HOMOGENEOUS_GROUPS.describe(*METRIC_KEY, "system", "mean", "capped"),
        "group_numbers": "Its groups, separated by commas; 1 holds the best mean.",
    },
    """
    SELECT
        corpus, reference, metric, system, any_value(mean) AS mean, any_value(capped) AS capped,
        string_agg(group_number::TEXT, ', ' ORDER BY group_number) AS group_numbers
    FROM homogeneous_groups
    GROUP BY corpus, reference, metric, system
    """,
)

SIMILARITY_SUMMARY = View(
    "similarity_summary",
    "One row for each pair of human texts: how alike they are over their shared segments.",
    {
        **SIMILARITY.describe("corpus", "system_a", "system_b"),
        "mean_cosine": "The mean of the segments' cosines.",
        "lower_quartile": "The cosine that a quarter of the segments are under.",
        "upper_quartile": "The cosine that a quarter of the segments are over.",
        "segments": "The segments in which both have words.",
    },
    """
    SELECT
        corpus, system_a, system_b,
        avg(cosine) AS mean_cosine,
        quantile_cont(cosine, 0.25) AS lower_quartile,
        quantile_cont(cosine, 0.75) AS upper_quartile,
        count(cosine) AS segments
    FROM similarity
    GROUP BY corpus, system_a, system_b
    """,
)
