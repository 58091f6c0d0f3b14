"""Tables of the sentence alignment between source articles and their translations."""

from warehouse.columns import ARTICLE, CORPUS, SEGMENT, SYSTEM
from warehouse.schema import BOOL, INTEGER, NUMBER, TEXT, Column, Table, View

ALIGNMENT_LINKS = Table(
    "alignment_links",
    "One row for each link, kept or not, between a source article's sentences and a system's.",
    (
        CORPUS,
        SYSTEM,
        ARTICLE,
        Column("link", INTEGER, "The link's number in its article, from 1."),
        Column("source_sentences", TEXT, "The source sentences, from 1, as in 3,4; empty if none."),
        Column("target_sentences", TEXT, "The system's sentences, in the same form."),
        Column("kind", TEXT, "matched (1-to-1), split, merged, omitted or added."),
        Column("confidence", NUMBER, "The probability that exactly these sentences are linked."),
        Column("kept", BOOL, "Whether it gave a row of translations, or was joined to one."),
        Column("corrected", BOOL, "Whether it comes from the corpus's links.csv."),
        Column("segment", INTEGER, "The segment of its first source sentence."),
        Column("source_text", TEXT, "The text of the source sentences."),
        Column("target_text", TEXT, "The text of the system's sentences."),
    ),
    key=("corpus", "system", "article", "link"),
)

ALIGNED_SENTENCES = Table(
    "aligned_sentences",
    "One row for each source sentence and aligned system that translates it.",
    (CORPUS, SYSTEM, SEGMENT, Column("text", TEXT, "The translation.")),
    key=("corpus", "system", "segment"),
    published=False,
)

ALIGNMENT_COVERAGE = View(
    "alignment_coverage",
    "One row for each aligned system: its coverage of the source, and the reasons for gaps.",
    {
        "corpus": "The corpus.",
        "system": SYSTEM.description,
        "segments": "The source's segments.",
        "covered": "The segments for which the system has a row.",
        "coverage": "Their share, from 0 to 1.",
        "missing_articles": "The source's articles that the system has no file for.",
        "split": "Rows that join several sentences of the system.",
        "omitted": "Empty rows, for sentences that it left out.",
        "added": "Sentences of the system that have no source sentence.",
        "merged": "Source sentences with no row because it merged them.",
        "dropped": "Sentences with no row: their link is doubtful, or split in strict mode.",
    },
    """
    WITH sources AS (
        SELECT corpus, count(*) AS segments, count(DISTINCT article) AS articles
        FROM segments
        GROUP BY corpus
    ),
    links AS (
        SELECT
            corpus,
            system,
            count(DISTINCT article) AS articles,
            count(*) FILTER (kept AND kind <> 'added') AS covered,
            count(*) FILTER (kept AND kind = 'split') AS split,
            count(*) FILTER (kept AND kind = 'omitted') AS omitted,
            count(*) FILTER (kind = 'added') AS added,
            sum((kind = 'merged')::INT * coalesce(len(string_split(source_sentences, ',')), 0))
                ::BIGINT AS merged,
            count(*) FILTER (NOT kept AND kind NOT IN ('merged', 'added')) AS dropped
        FROM alignment_links
        GROUP BY corpus, system
    )
    SELECT
        corpus, system, segments, covered, covered / segments AS coverage,
        sources.articles - links.articles AS missing_articles,
        split, omitted, added, merged, dropped
    FROM links
    JOIN sources USING (corpus)
    ORDER BY corpus, system
    """,
)
