"""`mtassay check`: its formats, input files and exit statuses."""

import csv
import io
import json
import subprocess
import sys

import pytest


@pytest.fixture
def translation(write_files, tmp_path):
    return write_files(tmp_path, {"en.txt": ["Fine.", "I want to to go.", "Yes , sir."]}) / "en.txt"


def test_json_has_every_segment(cli, translation):
    rows = json.loads(cli("check", translation, "-l", "en", "--format", "json", status=1).stdout)
    assert [(row["segment"], row["error_score"]) for row in rows] == [(1, 0), (2, 0.5), (3, 0.1)]
    assert rows[0]["quality"] == 5 and "numbers" in rows[0]["not_checked"]
    wanted = {"kind": "duplication", "severity": "major", "start": 7, "end": 12}
    assert wanted.items() <= rows[1]["findings"][0].items()


def test_csv_has_the_same_findings(cli, translation):
    printed = cli("check", translation, "-l", "en", "--format", "csv", status=1).stdout
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert [len(json.loads(row["findings"])) for row in rows] == [0, 1, 1]


def test_the_bar_decides_the_exit_status(cli, translation):
    assert "I want ⟦to to⟧ go." in cli("check", translation, "-l", "en", status=1).stdout
    cli("check", translation, "-l", "en", "--min-quality", "3.5")
    cli("check", "-", "-l", "en", "--min-quality", "5", stdin="Yes , sir.\n", status=1)


def test_bad_input_is_named(cli, translation, write_files, tmp_path):
    short = write_files(tmp_path, {"de.txt": ["Gut."]}) / "de.txt"
    assert (
        "has 3 lines" in cli("check", translation, "-l", "en", "--source", short, status=2).output
    )
    assert "language" in cli("check", translation, status=2).output


def test_xliff_brings_its_source_and_language(cli, write_files, tmp_path):
    xliff = """<xliff version="1.2"><file source-language="de" target-language="en"><body>
    <trans-unit id="1"><source>Es kostet 45 Euro.</source><target>It costs 54 euros.</target>
    </trans-unit></body></file></xliff>"""
    path = write_files(tmp_path, {"job.xlf": xliff}) / "job.xlf"
    assert "45 has become 54" in cli("check", path, status=1).stdout


@pytest.fixture
def kinds_found(cli, write_files, tmp_path):
    def run(name, content, *options, status=1):
        path = write_files(tmp_path, {name: content}) / name
        rows = json.loads(cli("check", path, *options, "--format", "json", status=status).stdout)
        return [[finding["kind"] for finding in row["findings"]] for row in rows]

    return run


def test_of_a_cat_file_the_final_target_is_checked_with_its_tags(kinds_found):
    source = '<source>Die <g id="1">Fähre</g> fuhr nach <x id="2"/>.</source>'
    good = '<target>The <g id="1">ferry</g> went to <x id="2"/>.</target>'
    bad = '<target>The ferry went to <x id="2"/>.</target>'
    units = "".join(
        f'<trans-unit>{source}{final}<alt-trans origin="MT">{proposal}</alt-trans></trans-unit>'
        for final, proposal in [(good, bad), (bad, good), (good, good)]
    )
    head = '<xliff version="1.2"><file source-language="de" target-language="en">'
    assert kinds_found("a.xlf", f"{head}<body>{units}</body></file></xliff>") == [[], ["tag"], []]


def test_phrases_tags_are_checked(kinds_found):
    head = '<xliff xmlns:m="http://www.memsource.com/mxlf/2.0"><file target-language="en"><body>'
    unit = "<trans-unit><source>{b>Ja&lt;b},{j} {1}.</source><target>{b>Yes&lt;b}.</target>"
    assert kinds_found("a.mxliff", f"{head}{unit}</trans-unit></body></file></xliff>") == [["tag"]]


def test_a_table_with_an_output_and_its_post_edit(cli, kinds_found, tmp_path):
    table = "source,Google,Google PE\nIch will gehen.,I want to go.,I want to to go.\n"
    assert kinds_found("a.csv", table, "-l", "de-en", "--system", "google.pe") == [["duplication"]]
    assert "Google, Google.pe" in cli("check", tmp_path / "a.csv", "-l", "en", status=2).output


def test_a_tables_source_is_read_in_its_own_code_page(cli, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("source;target\nPrišiel Kováč Šťastný.;Kováč Šťastný came.\n", "cp1250")
    assert "read as cp1250" in cli("check", path, "-l", "sk-en").stderr


def test_a_singular_may_print_the_count(kinds_found):
    entry = 'msgid "Eine Datei"\nmsgid_plural "%d Dateien"\nmsgstr[0] "%d file"\nmsgstr[1] "Files"'
    assert kinds_found("a.po", entry, "-l", "de-en") == [[], ["placeholder"]]


def test_a_blank_file_does_not_pass(cli, write_files, tmp_path):
    path = write_files(tmp_path, {"a.txt": "\n\n"}) / "a.txt"
    assert "holds no text" in cli("check", path, "-l", "en", status=2).output


def test_an_article_is_checked_by_paragraph(kinds_found):
    text = "# Ferry\n\nIt left (with two\ncars) to\nto **Dover**.\n"
    assert kinds_found("a.md", text, "-l", "en") == [[], ["duplication"]]


def test_the_command_loads_nothing_heavy(translation):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "pipelines",
        "check",
        translation,
        "-l",
        "en",
    ]
    log = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "hunspell" in loaded and loaded.isdisjoint({"pandas", "numba", "dagster", "scipy"})
