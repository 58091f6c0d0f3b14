"""Tables about runs: their corpora, skipped work, warnings and the history of scores."""

from warehouse.columns import CORPUS, METRIC_COLUMNS, METRIC_KEY, SYSTEM
from warehouse.schema import BOOL, INTEGER, NUMBER, TEXT, TIMESTAMP, Column, Table

_RUN = Column("run_id", TEXT, "Dagster's id of the run.")
_EVALUATED_AT = Column("evaluated_at", TIMESTAMP, "When the run published, in UTC.")
_ASSET = Column("asset", TEXT, "The asset, which has the name of its table.")

CORPORA = Table(
    "corpora",
    "One row for each corpus or group of corpora.",
    (
        CORPUS,
        Column("source_language", TEXT, "The source's language; NULL for a group."),
        Column("target_language", TEXT, "The translations' language; NULL for a group."),
        Column("members", TEXT, "A group's corpora, separated by commas; NULL for a corpus."),
        Column("stale", BOOL, "True if its rows are those of the last run that could read it."),
        Column("fault", TEXT, "Why it could not be read."),
    ),
    key=("corpus",),
)

SKIPPED = Table(
    "skipped",
    "One row for each thing that was not computed.",
    (
        CORPUS,
        _ASSET,
        Column("reason", TEXT, "Why it was not computed."),
        Column("remedy", TEXT, "What to do so that it is computed."),
        Column("partly", BOOL, "Whether the asset still made some rows."),
    ),
    key=("corpus", "asset", "reason"),
)

WARNINGS = Table(
    "warnings",
    "One row for each warning of an asset check, or notice about a file.",
    (
        CORPUS,
        _ASSET,
        Column("system", TEXT, "The system, if the warning concerns only one."),
        Column("check", TEXT, "The asset check, or notice."),
        Column("message", TEXT, "What was found."),
    ),
    key=("corpus", "asset", "system", "check", "message"),
)

RUNS = Table(
    "runs",
    "One row for each run that published its last pass.",
    (
        _RUN,
        _EVALUATED_AT,
        Column("mtassay_version", TEXT, "The release that ran."),
        Column("format_version", INTEGER, "The version of the format that it wrote."),
        Column("input_hashes", TEXT, "A JSON object: the SHA-256 of each input file or folder."),
        Column("computed", INTEGER, "How many partitions of assets it computed."),
        Column("reused", INTEGER, "How many it found in the cache."),
    ),
    key=("run_id",),
)

SCORE_HISTORY = Table(
    "score_history",
    "One row for each engine version, reference, metric and run that changed its score.",
    (
        *METRIC_COLUMNS,
        SYSTEM,
        Column("engine", TEXT, "The engine, without its version."),
        Column("score", NUMBER, "The corpus score, as system_scores had it."),
        Column("signature", TEXT, "The settings that decided it."),
        Column("test_set", TEXT, "A hash of the source and the human references."),
        Column("test_set_changed", BOOL, "True if the engine's last score had another test set."),
        _RUN,
        _EVALUATED_AT,
    ),
    key=(*METRIC_KEY, "system", "run_id"),
)
