"""Tables of the analyses of segment scores: ANOVA, post-hoc tests, normality and correlation."""

from warehouse.columns import (
    CORPUS,
    ENGINE,
    METRIC_COLUMNS,
    METRIC_KEY,
    PAIR,
    REFERENCE,
    SEGMENT_COUNT,
)
from warehouse.schema import BOOL, INTEGER, NUMBER, TEXT, Column, Table

_UNIT = Column("unit", TEXT, "What p_clustered takes to be independent: article, block or segment.")

ANOVA = Table(
    "anova",
    "One row for each effect, metric and reference: a repeated-measures ANOVA of segment means "
    "(not of corpus scores), on the segments common to all engines, with extreme scores capped.",
    (
        *METRIC_COLUMNS,
        Column("effect", TEXT, "system, vendor, approach or vendor:approach."),
        Column("f", NUMBER, "The F statistic; NULL if the differences never vary."),
        Column("df1", INTEGER, "The effect's degrees of freedom, uncorrected."),
        Column("df2", INTEGER, "The error's degrees of freedom, uncorrected."),
        Column("p_value", NUMBER, "The p-value if sphericity holds."),
        Column("mauchly_w", NUMBER, "Mauchly's W; NULL if there are too few segments to test."),
        Column("mauchly_chi2", NUMBER, "Mauchly's chi-square."),
        Column("mauchly_df", INTEGER, "The degrees of freedom of Mauchly's chi-square."),
        Column("mauchly_p", NUMBER, "Mauchly's p-value; if it is small, read p_gg."),
        Column("epsilon_gg", NUMBER, "The Greenhouse-Geisser factor on both degrees of freedom."),
        Column("p_gg", NUMBER, "The p-value after the Greenhouse-Geisser correction."),
        Column("partial_eta_squared", NUMBER, "The effect size, from 0 to 1."),
        Column("levels", TEXT, "What is compared: the engines, vendors or approaches."),
        Column(
            "confounded",
            BOOL,
            "Whether the vendors differ in their approaches, or these are unknown, so that a "
            "vendor effect may be one of approach, and the reverse.",
        ),
        SEGMENT_COUNT,
        Column("capped", INTEGER, "On how many of the segments an engine's score was capped."),
        Column("p_clustered", NUMBER, "p_gg with each unit as one subject: the one to trust."),
        _UNIT,
    ),
    key=(*METRIC_KEY, "effect"),
)

POST_HOC = Table(
    "post_hoc",
    "One row for each pair of engines, metric and reference: a paired t-test of segment means, "
    "on the ANOVA's segments and capped scores.",
    (
        *METRIC_COLUMNS,
        *PAIR,
        Column("mean_difference", NUMBER, "system_a's mean segment score minus system_b's."),
        Column("t", NUMBER, "The t statistic; NULL if the difference never varies."),
        Column("df", INTEGER, "The degrees of freedom."),
        Column("p_raw", NUMBER, "The two-sided p-value of this pair alone."),
        Column("p_bonferroni", NUMBER, "p_raw times the number of pairs, at most 1."),
        Column("p_clustered", NUMBER, "p_bonferroni of a test on the units: the one to trust."),
        _UNIT,
    ),
    key=(*METRIC_KEY, "system_a", "system_b"),
)

HOMOGENEOUS_GROUPS = Table(
    "homogeneous_groups",
    "One row for each group and member. Two engines share a group if and only if post_hoc cannot "
    "tell their segment means apart, so an engine may be in several.",
    (
        *METRIC_COLUMNS,
        Column("group_number", INTEGER, "The group; 1 holds the engine with the best mean."),
        ENGINE,
        Column("mean", NUMBER, "The mean of the capped scores on the ANOVA's segments."),
        Column("capped", INTEGER, "How many of the engine's scores there were capped."),
    ),
    key=(*METRIC_KEY, "group_number", "system"),
)

NORMALITY = Table(
    "normality",
    "One row for each engine, metric and reference: the Shapiro-Wilk test of its segment scores.",
    (
        *METRIC_COLUMNS,
        ENGINE,
        Column("statistic", NUMBER, "W; NULL for fewer than three segments or constant scores."),
        Column("p_value", NUMBER, "Small if the scores are not normal; rough past 5,000 segments."),
        SEGMENT_COUNT,
    ),
    key=(*METRIC_KEY, "system"),
)

CORRELATIONS = Table(
    "correlations",
    "One row for each reference, scope and pair of metrics: how similarly they order translations. "
    "Metrics that need no reference are also paired with those on the primary reference.",
    (
        CORPUS,
        REFERENCE,
        Column("scope", TEXT, "Whose segment scores are pooled: all, an approach or a system."),
        Column("scope_kind", TEXT, "Which of the three the scope is: all, approach or system."),
        Column("metric_a", TEXT, "The pair's first metric by name."),
        Column("metric_b", TEXT, "The pair's second metric by name."),
        Column(
            "spearman",
            NUMBER,
            "Spearman's rho, negative where an error rate agrees with a score; NULL if either "
            "metric is constant.",
        ),
        Column("p_value", NUMBER, "The two-sided p-value."),
        Column("translations", INTEGER, "How many translated segments both metrics scored."),
    ),
    key=("corpus", "reference", "scope_kind", "scope", "metric_a", "metric_b"),
)
