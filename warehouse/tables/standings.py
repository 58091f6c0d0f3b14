"""Tables of metrics, corpus scores, paired tests, the leaderboard and metrics' disagreements."""

from warehouse.columns import ENGINE, METRIC_COLUMNS, METRIC_KEY, PAIR, SEGMENT_COUNT
from warehouse.schema import BOOL, INTEGER, NUMBER, TEXT, Column, Table, View

_INTERVAL = (
    Column("ci_low", NUMBER, "The lower end of the 95% bootstrap interval; NULL for one segment."),
    Column("ci_high", NUMBER, "The upper end of the 95% bootstrap interval; NULL for one segment."),
)
_UNIT = Column(
    "unit", TEXT, "What was resampled: article, block (of neighbouring lines) or segment."
)
_COVERAGE = Column(
    "coverage", NUMBER, "Of the segments that any engine has a score on, this one's share, 0 to 1."
)
_OWN_REFERENCE = Column(
    "own_reference",
    BOOL,
    "Whether the reference derives from this engine's output, which keeps it out of the tests.",
)
_VERDICT = Column(
    "verdict", BOOL, "Whether this is the primary metric and reference, as on the leaderboard."
)

METRICS = Table(
    "metrics",
    "One row for each metric and reference that a corpus is scored with: how to read the scores.",
    (
        *METRIC_COLUMNS,
        Column("higher_is_better", BOOL, "The metric's direction; false for an error rate."),
        Column("cap", NUMBER, "Where ANOVA and residuals cap a segment's score; NULL for no cap."),
        Column("alpha", NUMBER, "The significance level of winners, ties and groups."),
        _VERDICT,
        Column("label", TEXT, "The metric's name as readers know it."),
        Column("evidence", TEXT, "Its kind of evidence: people, learned, lexical or checks."),
        Column("decimals", INTEGER, "How many decimals of a score are worth showing."),
        Column("primary_reference", TEXT, "The reference of the corpus's analyses that need one."),
    ),
    key=METRIC_KEY,
)

SYSTEM_SCORES = Table(
    "system_scores",
    "One row for each engine version, metric and reference, on all of the engine's own segments.",
    (
        *METRIC_COLUMNS,
        ENGINE,
        Column("score", NUMBER, "The corpus score."),
        *_INTERVAL,
        Column("mean", NUMBER, "The mean of the segment scores, uncapped."),
        Column("sd", NUMBER, "The sample standard deviation of the segment scores."),
        SEGMENT_COUNT,
        _COVERAGE,
        _UNIT,
        _OWN_REFERENCE,
        Column("signature", TEXT, "Everything that decides the score."),
    ),
    key=(*METRIC_KEY, "system"),
)

COMPARISONS = Table(
    "comparisons",
    "One row for each pair of engines, metric and reference: a two-sided approximate "
    "randomisation test of the corpus scores, on the segments that the two share.",
    (
        *METRIC_COLUMNS,
        *PAIR,
        Column("delta", NUMBER, "system_a's corpus score minus system_b's."),
        Column("p_raw", NUMBER, "The p-value of this pair alone."),
        Column("p_value", NUMBER, "p_raw after Holm's correction within a metric and reference."),
        Column(
            "winner",
            TEXT,
            "The better of the two if p_value is under alpha; NULL for a tie, or if overruled "
            "and [analysis] metric is auto.",
        ),
        Column(
            "overruled_by",
            TEXT,
            "On the primary metric, the stronger evidence that significantly favours the engine "
            "that delta puts behind.",
        ),
        _UNIT,
        SEGMENT_COUNT,
        Column("standard_error", NUMBER, "The jackknife standard error of delta, over the units."),
        Column(
            "agreement",
            NUMBER,
            "The chance, 0.5 to 0.99, that a thorough human evaluation would order the pair as "
            "delta does; NULL for one unit, or for a metric whose evidence is checks.",
        ),
        Column(
            "detectable",
            NUMBER,
            "For a tie, the true difference that this many segments would show four times in five.",
        ),
        Column(
            "segments_needed",
            INTEGER,
            "For a tie, about how many segments in all would settle it, if delta is the true "
            "difference; NULL if none would.",
        ),
    ),
    key=(*METRIC_KEY, "system_a", "system_b"),
)

STANDINGS = Table(
    "standings",
    "One row for each engine's newest version, metric and reference: its rank on the segments "
    "common to all ranked engines. An unranked engine is scored on its own segments.",
    (
        *METRIC_COLUMNS,
        Column("rank", INTEGER, "The rank by score, 1 being best; NULL if unranked."),
        ENGINE,
        Column("score", NUMBER, "The corpus score."),
        *_INTERVAL,
        Column(
            "tied_with",
            TEXT,
            "The ranked engines that comparisons finds tied with this one, best first and "
            "separated by commas; NULL if there are none.",
        ),
        SEGMENT_COUNT,
        _COVERAGE,
        _OWN_REFERENCE,
        _VERDICT,
        Column("note", TEXT, "Why the engine is not ranked; NULL if it is ranked."),
    ),
    key=(*METRIC_KEY, "system"),
)

_LEADERBOARD_COLUMNS = STANDINGS.describe(
    *("corpus", "rank", "system", "score", "ci_low", "ci_high", "tied_with", "segments"),
    *("metric", "reference", "note"),
)

LEADERBOARD = View(
    "leaderboard",
    "One row for each engine's newest version: its standing on the primary metric and reference.",
    _LEADERBOARD_COLUMNS,
    f"""
    SELECT {", ".join(_LEADERBOARD_COLUMNS)}
    FROM standings
    WHERE verdict
    ORDER BY corpus, rank NULLS LAST, system
    """,
)

DISAGREEMENTS = View(
    "disagreements",
    "One row for each pair of ranked engines and each metric whose conclusion differs from "
    "the primary metric's, on the primary reference or on none.",
    {
        **COMPARISONS.describe(*METRIC_KEY, "system_a", "system_b"),
        "kind": "reversed if both metrics name a winner; tie if only the primary does; "
        "difference if only this metric does.",
        "winner": "This metric's winner; NULL for a tie.",
        "p_value": "This metric's corrected p-value.",
        "verdict_metric": "The primary metric.",
        "verdict_winner": "The primary metric's winner; NULL for a tie.",
        "verdict_p_value": "The primary metric's corrected p-value.",
    },
    """
    WITH ranked AS (
        SELECT corpus, reference, metric, system FROM standings WHERE verdict AND rank IS NOT NULL
    ),
    verdicts AS (
        SELECT c.corpus, c.reference, c.metric, c.system_a, c.system_b, c.winner, c.p_value
        FROM comparisons AS c
        JOIN ranked AS a
            ON a.corpus = c.corpus AND a.reference = c.reference AND a.metric = c.metric
            AND a.system = c.system_a
        JOIN ranked AS b ON b.corpus = c.corpus AND b.system = c.system_b
    )
    SELECT
        other.corpus, other.reference, other.metric, other.system_a, other.system_b,
        CASE
            WHEN other.winner IS NULL THEN 'tie'
            WHEN verdicts.winner IS NULL THEN 'difference'
            ELSE 'reversed'
        END AS kind,
        other.winner, other.p_value,
        verdicts.metric AS verdict_metric,
        verdicts.winner AS verdict_winner,
        verdicts.p_value AS verdict_p_value
    FROM comparisons AS other
    JOIN verdicts USING (corpus, system_a, system_b)
    JOIN metrics AS m
        ON m.corpus = other.corpus AND m.reference = other.reference AND m.metric = other.metric
    WHERE other.reference IN (verdicts.reference, m.primary_reference, 'none')
        AND other.winner IS DISTINCT FROM verdicts.winner
    ORDER BY other.corpus, kind <> 'reversed', other.system_a, other.system_b, other.metric
    """,
)
