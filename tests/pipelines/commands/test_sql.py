"""`mtassay sql`."""

import json


def test_sql_prints_unrounded_json_and_csv(demo, cli):
    query = "SELECT 1 / 3 AS third, 1.5 AS exact, NULL AS nothing, 'a,b' AS text"
    rows = json.loads(cli("sql", query, demo, "--format", "json").stdout)
    assert rows == [{"third": 1 / 3, "exact": 1.5, "nothing": None, "text": "a,b"}]
    assert cli("sql", query, demo, "--format", "csv").stdout.endswith(f'{1 / 3},1.5,,"a,b"\n')


def test_sql_refuses_a_bad_query_and_any_write(demo, cli):
    assert "leaderboard" in cli("sql", "FROM leaderbord", demo, status=2).stderr
    assert "read-only" in cli("sql", "DROP TABLE segments", demo, status=2).stderr


def test_sql_numbers_the_columns_that_share_a_name(demo, cli):
    printed = cli("sql", "SELECT 1 AS a, 2 AS a", demo, "--format", "json").stdout
    assert json.loads(printed) == [{"a": 1, "a_1": 2}]
