"""Tables of scores on parts of a corpus: by article, domain and sentence length."""

from warehouse.columns import ENGINE, MEMBER_CORPUS, METRIC_COLUMNS, METRIC_KEY, SEGMENT_COUNT
from warehouse.schema import INTEGER, NUMBER, TEXT, Column, Table

_SCORE = (
    ENGINE,
    Column("score", NUMBER, "The corpus score of the engine's own segments in this part."),
    SEGMENT_COUNT,
)

ARTICLE_SCORES = Table(
    "article_scores",
    "One row for each article, engine version, metric and reference.",
    (*METRIC_COLUMNS, MEMBER_CORPUS, Column("article", TEXT, "The article."), *_SCORE),
    key=(*METRIC_KEY, "member_corpus", "article", "system"),
)

DOMAIN_SCORES = Table(
    "domain_scores",
    "One row for each domain, engine version, metric and reference.",
    (*METRIC_COLUMNS, Column("domain", TEXT, "The domain."), *_SCORE),
    key=(*METRIC_KEY, "domain", "system"),
)

LENGTH_SCORES = Table(
    "length_scores",
    "One row for each band of reference length, engine version, metric and reference.",
    (
        *METRIC_COLUMNS,
        Column("band", TEXT, "The reference's length in words: 0-9, 10-19, and so on to 60+."),
        Column("band_start", INTEGER, "The shortest length in the band, to sort by."),
        *_SCORE,
    ),
    key=(*METRIC_KEY, "band", "system"),
)
