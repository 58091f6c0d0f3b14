"""Tables of the regression gate: whether an engine's newest version is worse than before."""

from warehouse.columns import CORPUS, METRIC, REFERENCE, SEGMENT
from warehouse.schema import BOOL, INTEGER, NUMBER, TEXT, Column, Table

_NEWEST = Column("system", TEXT, "The engine's newest version.")
_BASELINE = Column("baseline", TEXT, "The version that it is compared with, if there is one.")
_MEASURED = (
    CORPUS,
    Column("engine", TEXT, "The engine."),
    _NEWEST,
    Column("against", TEXT, "previous, for the version before; pinned, for [gate] baselines."),
    _BASELINE,
    REFERENCE,
    METRIC,
    Column("score", NUMBER, "The newest version's score on the segments that the two share."),
    Column("baseline_score", NUMBER, "The baseline's score on those segments."),
    Column("delta", NUMBER, "score − baseline_score."),
    Column("segments", INTEGER, "How many scored segments the two share."),
    Column("lost_segments", INTEGER, "How many the baseline translates and the newest does not."),
    Column("unit", TEXT, "What the test resampled: article, block or segment."),
    Column("p_raw", NUMBER, "The one-sided p-value of a decline, by approximate randomisation."),
)
_KEY = ("corpus", "system", "against")

VERSION_TESTS = Table(
    "version_tests",
    "One row for each test of an engine's newest version, before the correction over all corpora.",
    (
        *_MEASURED,
        Column("drop", NUMBER, "How much worse the newest version is, in percent of the scale."),
        Column("decimals", INTEGER, "How many decimals of the metric's scores are worth showing."),
    ),
    key=_KEY,
    published=False,
)

GATE_VERDICTS = Table(
    "gate_verdicts",
    "One row for each engine's newest version and each baseline that it is tested against.",
    (
        *_MEASURED,
        Column("p_value", NUMBER, "p_raw after Holm's correction over all engines and corpora."),
        Column("verdict", TEXT, "passed, worse, lost, accepted, or untested: nothing to compare."),
        Column("passed", BOOL, "False if the verdict is worse or lost."),
        Column("reason", TEXT, "The gate status in words."),
    ),
    key=_KEY,
)

GATE_SEGMENTS = Table(
    "gate_segments",
    "One row for each of the segments that a newest version left out, or whose score fell most.",
    (
        CORPUS,
        _NEWEST,
        _BASELINE,
        Column("rank", INTEGER, "1 for the worst. Lost segments come first."),
        SEGMENT,
        Column("score", NUMBER, "The newest version's score; NULL for a lost segment."),
        Column("baseline_score", NUMBER, "The baseline's score; NULL for a lost segment."),
        Column("source", TEXT, "The source text."),
        Column("text", TEXT, "The newest version's translation."),
        Column("baseline_text", TEXT, "The baseline's translation."),
    ),
    key=("corpus", "system", "baseline", "rank"),
)
