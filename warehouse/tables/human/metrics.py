"""Tables of metrics' agreement with human judgements, and of TERp's costs tuned to them."""

from warehouse.columns import CORPUS, METRIC_COLUMNS, METRIC_KEY, REFERENCE, with_interval
from warehouse.schema import COUNT, INTEGER, NUMBER, TEXT, Column, Table
from warehouse.tables.human.judgements import UNIT

_SEGMENTS = Column("segments", INTEGER, "The segments of the pairs.")

METRIC_AGREEMENT = Table(
    "metric_agreement",
    "One row for each reference and metric, against the human pairs of engines that it scores.",
    (
        *METRIC_COLUMNS,
        *with_interval("kendall_tau", "WMT12's Kendall tau, in which a metric's tie is wrong."),
        Column("pairs", COUNT, "The pairs that people did not tie, which kendall_tau counts."),
        *with_interval("tau_gap", "kendall_tau minus the best metric's on this reference."),
        *with_interval("pairwise_accuracy", "Tie-calibrated pairwise accuracy, from 0 to 1."),
        Column("tie_threshold", NUMBER, "The gap up to which pairwise_accuracy calls a tie."),
        Column("tied_pairs", COUNT, "The pairs that people tied, which both accuracies count too."),
        *with_interval("soft_pairwise_accuracy", "System-level agreement, from 0 to 1."),
        _SEGMENTS,
        UNIT,
    ),
    key=METRIC_KEY,
)

TUNED_COSTS = Table(
    "tuned_costs",
    "One row for each of TERp's edit costs, fitted to all of a corpus's human pairs.",
    (
        CORPUS,
        Column("kind", TEXT, "The error class, named as its column in error_counts."),
        Column("cost", NUMBER, "The tuned cost."),
        Column("current_cost", NUMBER, "The cost in use."),
        Column("lowest", NUMBER, "The lowest cost that a fold of the cross-validation gave."),
        Column("highest", NUMBER, "The highest cost that a fold gave."),
    ),
    key=("corpus", "kind"),
)

TUNING = Table(
    "tuning",
    "One row for each corpus on which TERp's costs were tuned. "
    "These taus count a metric's tie as half right, and so are not WMT12's.",
    (
        CORPUS,
        REFERENCE,
        Column("tuned_tau", NUMBER, "Tuned TERp's tau, on pairs that it was not tuned on."),
        Column("ter_tau", NUMBER, "TER's tau on the same pairs."),
        Column("current_tau", NUMBER, "That of TERp with the costs in use."),
        *with_interval("gain", "tuned_tau minus ter_tau."),
        *with_interval("gain_on_current", "tuned_tau minus current_tau."),
        Column("pairs", COUNT, "The human pairs, without those that people tied."),
        _SEGMENTS,
        Column("folds", INTEGER, "The folds of the cross-validation."),
        Column("held_out", TEXT, "What a fold holds out whole: article or segment."),
        UNIT,
        Column("settings", TEXT, "The lines to paste into mtassay.toml to adopt the costs."),
    ),
    key=("corpus",),
)
