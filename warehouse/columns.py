"""Declares the columns and keys that many tables share, such as corpus, system and intervals."""

from warehouse.schema import INTEGER, NUMBER, TEXT, Column

CORPUS = Column("corpus", TEXT, "The corpus, or the group of corpora.")
SEGMENT = Column("segment", INTEGER, "The source segment's number in its corpus, from 1.")
SYSTEM = Column("system", TEXT, "The reference, engine version or post-edit.")
ARTICLE = Column("article", TEXT, "The article, where the corpus has articles.")
REFERENCE = Column(
    "reference",
    TEXT,
    "What the output was compared with: a reference's name, all, post_edit or none.",
)
METRIC = Column("metric", TEXT, "The metric's name.")
ENGINE = Column("system", TEXT, "The engine version.")
PAIR = (
    Column("system_a", TEXT, "The pair's first engine version by name."),
    Column("system_b", TEXT, "The pair's second engine version by name."),
)
MEMBER_CORPUS = Column(
    "member_corpus",
    TEXT,
    "The corpus that holds the text: a member if corpus is a group, and else the same as corpus.",
)
SEGMENT_COUNT = Column("segments", INTEGER, "How many segments the row is based on.")

# What a row of scores starts with, and what a row about one translation starts with.
METRIC_COLUMNS = (CORPUS, REFERENCE, METRIC)
METRIC_KEY = ("corpus", "reference", "metric")
TRANSLATION_COLUMNS = (CORPUS, SEGMENT, SYSTEM)
TRANSLATION_KEY = ("corpus", "segment", "system")


def interval(name: str) -> tuple[Column, Column]:
    return (
        Column(f"{name}_low", NUMBER, f"The lower end of the 95% interval of {name}."),
        Column(f"{name}_high", NUMBER, f"The upper end of the 95% interval of {name}."),
    )


def with_interval(name: str, description: str) -> tuple[Column, ...]:
    return Column(name, NUMBER, description), *interval(name)
