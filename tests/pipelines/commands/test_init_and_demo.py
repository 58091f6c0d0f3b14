"""`mtassay demo` and `mtassay init`."""


def test_the_demo_is_labelled_pooled_and_finds_a_winner(demo, sql):
    assert "model-written" in (demo / "README.md").read_text()
    leaders = sql(demo, "FROM leaderboard WHERE rank = 1")
    assert sorted(leaders["corpus"]) == ["news.de-sk", "news.en-sk", "slovak"]
    assert all("nmt" in system for system in leaders["system"])


def test_the_demo_never_writes_among_a_users_files(tmp_path, cli):
    (tmp_path / "mtassay.toml").write_text("# mine")
    assert "is not empty" in cli("demo", tmp_path, status=2).stderr
    assert "is a project already" in cli("init", tmp_path, status=2).stderr
    assert (tmp_path / "mtassay.toml").read_text() == "# mine"


def test_init_writes_a_project_that_says_what_is_missing(tmp_path, cli):
    cli("init", tmp_path / "new")
    assert "there is no corpus here" in cli("run", tmp_path / "new", status=2).stderr
    assert "`mtassay run` makes it" in cli("sql", "SELECT 1", tmp_path / "new", status=2).stderr
