"""Reading the published tables that the report's sentences and figures rest on."""

from collections.abc import Mapping

import duckdb

from mtassay.report.figures import figures
from mtassay.report.labels import ERROR_CLASSES, labelled
from mtassay.report.results import Results
from warehouse import catalog
from warehouse.sql import identifier

type Connection = duckdb.DuckDBPyConnection

# A table past this is abridged, so that a page stays small with many engines or corpora.
MAX_ROWS = 60_000
# What the sentences and the page's controls read, beside the figures' tables.
_ALSO_READ = (
    *("corpora", "systems", "metrics", "standings", "system_scores", "comparisons", "runs"),
    *("disagreements", "gate_verdicts", "model_flag_counts"),
    "residual_bands",
)
# The sentences need these whole.
_NEVER_ABRIDGED = ("corpora", "systems", "metrics", "standings", "system_scores", "gate_verdicts")
# A figure of examples shows the first so many of each corpus: the count, the order, and in words.
_EXAMPLES = {
    "alignment_links": (200, "confidence, system, article, link", "least certain links"),
    "effort": (2000, "hash(segment, system)", "of a sample"),
    "judge_disagreements": (50, "confidence DESC, pair", "most confident"),
    "rework": (200, "error_score DESC, segment, system", "worst"),
    "warnings": (500, "asset, system, message", "first"),
}
_SOURCES = {
    "alignment_links": "FROM alignment_links WHERE confidence < 0.9 AND NOT corrected",
    "corpora": """
        WITH sizes AS (SELECT corpus, count(*) AS segments FROM segments GROUP BY corpus)
        SELECT corpora.*, (
            SELECT coalesce(sum(segments), 0)::BIGINT FROM sizes
            WHERE sizes.corpus = corpora.corpus OR sizes.corpus IN string_split(members, ', ')
        ) AS segments
        FROM corpora
    """,
    "correlations": "FROM correlations WHERE scope_kind <> 'system'",
    "engine_groups": """
        SELECT engine_groups.*, if(higher_is_better, -mean, mean) AS signed_mean
        FROM engine_groups JOIN metrics USING (corpus, reference, metric)
    """,
    "metrics": """
        SELECT m.*, (
            SELECT string_agg(DISTINCT signature, ' or ' ORDER BY signature) FROM system_scores AS s
            WHERE (s.corpus, s.reference, s.metric) = (m.corpus, m.reference, m.metric)
        ) AS signature
        FROM metrics AS m
    """,
    # The text that is paired with most others is a reference.
    "similarity_summary": """
        SELECT *, count(*) OVER (PARTITION BY corpus, system_a) AS partners FROM similarity_summary
    """,
    "runs": "SELECT evaluated_at FROM runs ORDER BY evaluated_at DESC LIMIT 1",
}
_CLASS_ORDER = f"list_position({list(ERROR_CLASSES)}, {{}})"
# The others go by place, if they have one, and then by all their columns.
_ORDERS = {
    "anova_verdicts": "effect <> 'system'",
    "engine_groups": "signed_mean",
    "error_profile": f"place, {_CLASS_ORDER.format('kind')}",
    "error_changes": f"place, {_CLASS_ORDER.format('kind')}",
    "similarity_summary": "partners DESC, system_a, mean_cosine DESC",
    "scorecards": "length(translator), translator",
    "time_savings": "system <> 'all', saving DESC",
    "standings": "verdict DESC, place",
    "error_impact": "estimate DESC",
    "length_scores": "place, band_start",
    "word_accuracy": "place, band_start",
    "pos_composition": "place NULLS FIRST",
    "corpora": "members NULLS FIRST",
    "confusions": "place, occurrences DESC",
    "judge_importances": "importance DESC",
    "annotation_scores": "score",
    "human_standings": "win_share DESC",
    "metric_agreement": "kendall_tau DESC",
    "finding_counts": "place, findings DESC",
    "time_correlations": "abs(spearman) DESC",
    "judge_ranking": "rank",
    "gate_segments": "place, rank",
    "score_history": "place, evaluated_at",
    "system_quality": "error_score",
}
# An engine's place by each metric: the ranked, then those apart, then the older versions.
_PLACES = """
    CREATE OR REPLACE TEMP TABLE places AS
    SELECT corpus, reference, metric, system, metrics.verdict,
        row_number() OVER (
            PARTITION BY corpus, reference, metric ORDER BY rank NULLS LAST, note NULLS LAST, system
        )::INTEGER AS place
    FROM system_scores
    JOIN metrics USING (corpus, reference, metric)
    LEFT JOIN standings USING (corpus, reference, metric, system)
"""


def read_results(connection: Connection, project: str, *, whole: bool = False) -> Results:
    """The frames; a large one is abridged, unless all are wanted `whole`."""
    connection.execute(_PLACES)
    columns = described_columns()
    frames, abridged = {}, {}
    for name in dict.fromkeys([*_ALSO_READ, *(figure.table for figure in figures().values())]):
        query = _with_places(name, columns[name])
        limit = _EXAMPLES[name][0] if name in _EXAMPLES else MAX_ROWS
        rows = _sorted(connection, name, query)
        if whole or name in _NEVER_ABRIDGED:
            frames[name] = rows.to_arrow_table()
            continue
        frames[name] = rows.limit(limit + 1).to_arrow_table()
        if len(frames[name]) > limit:
            query, abridged[name] = _abridged(name, query, columns[name], len(frames["corpora"]))
            frames[name] = _sorted(connection, name, query).to_arrow_table()
    return Results(project, labelled(frames), {name: columns[name] for name in frames}, abridged)


def described_columns() -> dict[str, Mapping[str, str]]:
    """The descriptions of the published columns, by table or view."""
    tables = {
        table.name: {c.name: c.description for c in table.columns if c.published}
        for table in catalog.tables().values()
        if table.published
    }
    return tables | {view.name: view.columns for view in catalog.views().values()}


def _with_places(name: str, columns: Mapping[str, str]) -> str:
    source = _SOURCES.get(name, f"FROM {identifier(name)}")
    sheet = "{0}.reference = own.reference AND {0}.metric = own.metric"
    same = f"{{0}}.corpus = own.corpus AND {sheet if 'metric' in columns else '{0}.verdict'}"

    def joined(alias: str, column: str) -> str:
        return f"LEFT JOIN places {alias} ON {same.format(alias)} AND {alias}.system = own.{column}"

    if "system_a" in columns:
        return f"""
            SELECT own.*, greatest(a.place, b.place) AS place, a.place place_a, b.place place_b
            FROM ({source}) own {joined("a", "system_a")} {joined("b", "system_b")}
        """
    if "system" in columns:
        return f"SELECT own.*, a.place FROM ({source}) own {joined('a', 'system')}"
    return source


def _abridged(name: str, query: str, columns: Mapping[str, str], corpora: int) -> tuple[str, str]:
    """A query for some of each corpus's rows, and which rows those are."""
    if name in _EXAMPLES:
        limit, order, which = _EXAMPLES[name]
        note = f"no more than the {limit:,} {which}"
    else:
        limit = MAX_ROWS // corpora
        note = f"{limit:,} rows at most, those of the deciding metric and the best engines first"
        verdicts = "SELECT (corpus, reference, metric) FROM metrics WHERE verdict"
        keys = {
            "metric": f"(corpus, reference, metric) NOT IN ({verdicts})",
            "compared": "compared DESC",
            "system": "place NULLS FIRST",
            "system_a": "place NULLS FIRST",
        }
        order = ", ".join([*(keys[c] for c in keys if c in columns), *map(identifier, columns)])
    numbered = f"row_number() OVER (PARTITION BY corpus ORDER BY {order})"
    return f"FROM ({query}) QUALIFY {numbered} <= {limit}", note


def _sorted(connection: Connection, name: str, query: str) -> duckdb.DuckDBPyRelation:
    rows = connection.sql(query)
    first = (
        _EXAMPLES[name][1]
        if name in _EXAMPLES
        else _ORDERS.get(name, "place" * ("place" in rows.columns))
    )
    return rows.order(", ".join(filter(None, [first, *map(identifier, rows.columns)])))
