"""The manual's queries, settings, commands and links are real."""

import ast
import inspect
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import msgspec
import pytest

import mtassay
from mtassay.core.output_folder import OutputFolder
from mtassay.metrics import lexical, registry
from mtassay.project.settings import Settings
from mtassay.quality import checks
from mtassay.quality.registry import Check
from pipelines.cli import main
from warehouse.files import reading
from warehouse.manual import reference

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def found(pattern, flags=re.MULTILINE):
    return [
        pytest.param(text, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, text in enumerate(re.findall(pattern, page.read_text(encoding="utf-8"), flags))
    ]


def blocks(language):
    return found(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("query", blocks("sql"))
def test_a_query_runs_on_the_demo(demo, query):
    with reading(OutputFolder.of(demo)) as connection:
        assert connection.sql(query).df().columns.size


@pytest.mark.parametrize("text", [b for b in blocks("toml") if "[project." not in b.values[0]])
def test_example_settings_are_valid(text):
    settings = msgspec.convert(tomllib.loads(text), Settings, dec_hook=lambda _, name: Path(name))
    assert isinstance(settings, Settings)


@pytest.mark.parametrize(
    "line", found(r"^(?: {4}|(?=.*[-/.]\w)(?!.*[,:] ))mtassay ([a-z][^|&<>#\n]*)")
)
def test_a_command_and_its_options_exist(line):
    words = shlex.split(line.removesuffix("\\"))
    command = main
    while isinstance(command, click.Group):
        command = command.get_command(None, words.pop(0))
    options = {name for parameter in command.params for name in parameter.opts}
    assert {word for word in words if re.match(r"--?[a-z]", word)} <= options


def test_the_readmes_tour_works_in_the_demo(demo, tmp_path, cli, monkeypatch):
    tour = (ROOT / "README.md").read_text(encoding="utf-8").partition("cd demo\n")[2]
    lines = tour.partition("```")[0].splitlines()
    monkeypatch.chdir(shutil.copytree(demo, tmp_path / "demo", symlinks=True))
    assert len(lines) > 3
    outputs = {}
    for program, *arguments in (shlex.split(line, comments=True) for line in lines):
        if program == "cd":
            monkeypatch.chdir(*arguments)
        elif arguments[0] != "ui":
            outputs[arguments[0]] = cli(*arguments).output
    assert all(outputs.values()) and "The gate passed" in outputs["gate"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_tables_page_is_what_make_docs_writes():
    assert (ROOT / "docs/tables.md").read_text(encoding="utf-8") == f"{reference()}\n"


def example(heading):
    """The code under a heading of the architecture page, and the line that registers it."""
    section = (ROOT / "docs/architecture.md").read_text("utf-8").partition(f"## {heading}\n")[2]
    return re.search(r"(?s)```python\n(.*?)```\s+Add `(.*?)`", section).groups()


def test_the_example_metric_takes_one_file_and_one_line(tmp_path, monkeypatch):
    code, line = example("Adding a metric")
    (tmp_path / "length_gap.py").write_text(code, "utf-8")
    monkeypatch.setattr(lexical, "__path__", [*lexical.__path__, str(tmp_path)])
    monkeypatch.setitem(registry.BUILT_IN, *ast.literal_eval(line.replace('": "', '", "')))
    scores = mtassay.score(["a b c d", "a"], [["a", "a b"]], "length_gap")
    assert scores.segments["score"].tolist() == [3, 1]
    assert "length_gap" in registry.default_metrics()


def test_the_example_check_takes_one_file_and_one_line(tmp_path, monkeypatch):
    code, line = example("Adding a quality check")
    (tmp_path / "style.py").write_text(code, "utf-8")
    monkeypatch.setattr(checks, "__path__", [*checks.__path__, str(tmp_path)])
    added = Check(*ast.literal_eval(line.removeprefix("Check").removesuffix(",")))
    monkeypatch.setattr("mtassay.quality.registry.CHECKS", (added,))
    (finding,) = mtassay.check("It left!!!", "en").findings
    assert (finding.kind, finding.severity, finding.fix) == ("style", "minor", "!")


ADDS_ASSETS = """
import sys, assets, warehouse.tables
from pipelines.cli import main
assets.__path__.append(sys.argv[1] + "/assets")
warehouse.tables.__path__.append(sys.argv[1] + "/tables")
main(["run", sys.argv[2]])
"""
ORDINARY_ASSET = """
import dagster as dg

@dg.asset(deps=["warehouse"])
def notice():
    print("The ordinary asset ran.")
"""


def test_the_example_table_and_an_ordinary_asset_join_the_run(tmp_path, write_files, project, sql):
    section = (ROOT / "docs/architecture.md").read_text("utf-8").partition("## Adding a table")[2]
    table, asset = re.findall(r"(?s)```python\n(.*?)```", section)
    files = {
        "tables/lengths.py": table,
        "assets/lengths.py": asset,
        "assets/mine.py": ORDINARY_ASSET,
    }
    command = [sys.executable, "-c", ADDS_ASSETS, write_files(tmp_path, files), project]
    assert "The ordinary asset ran." in subprocess.check_output(command, cwd=ROOT, text=True)
    joined = "FROM lengths JOIN translations USING (corpus, system, segment)"
    assert len(sql(project, f"{joined} WHERE characters = length(text)")) == 90


@pytest.mark.parametrize("name", ["check", "score"])
def test_a_public_functions_signature_can_be_inspected(name):
    assert "language" in inspect.signature(getattr(mtassay, name)).parameters
