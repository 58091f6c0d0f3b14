"""Scores, settings and `mtassay check`."""

import csv
import io
import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mtassay import InputError, check
from mtassay.quality import scores
from mtassay.quality.settings import QualitySettings


def kinds(text, language="en", source=None, **options):
    report = check(text, language, source, settings=QualitySettings(**options))
    return [finding.kind for finding in report.findings]


def test_grades_end_at_their_limits():
    assert scores.grade([0, 0.1, 0.5, 0.6, 1, 1.1, 2, 2.1]).tolist() == [5, 4, 4, 3, 3, 2, 2, 1]


@pytest.mark.parametrize(("spaces", "error_score", "grade"), [(5, 0.5, 4), (10, 1, 3), (20, 2, 2)])
def test_minor_findings_add_up_exactly(spaces, error_score, grade):
    report = check("  ".join(map(str, range(2000, 2001 + spaces))), "en")
    assert (report.error_scores[0], report.grades[0]) == (error_score, grade)


def test_a_long_text_is_scored_for_each_100_words():
    assert check("I want to to go.", "en").error_score == 0.5
    assert check(["I want to to go."] + ["The ferry left at dawn."] * 39, "en").error_score == 0.25


def test_weights_severities_and_ignore_lists_are_settings():
    changed = QualitySettings(weights={"minor": 0.2}, severities={"duplication": "minor"})
    assert check("I want to to go.", "en", settings=changed).error_scores[0] == 0.2
    assert kinds("We recieve M&aria.", ignore=("RECIEVE",)) == ["typographical"]
    assert kinds("We recieve M&aria.", disable=("typographical",)) == ["misspelling"]
    with pytest.raises(InputError, match="nearest known one is 'spelling'"):
        kinds("Fine.", disable=("speling",))


def test_checks_that_could_not_run_are_listed():
    report = check("Mae hi'n braf.", "cy")
    assert {"spelling", "agreement", "numbers"} <= {lack.check for lack in report.not_checked}
    assert check("Fine.", "en", "Gut.").not_checked == []


def test_a_dictionary_that_the_user_names(write_files, tmp_path):
    files = {"cy.aff": "SET UTF-8\nSFX A Y 1\nSFX A 0 iau .\n", "cy.dic": "2\nllyfrgell/A\nmawr\n"}
    dictionaries = {"cy": write_files(tmp_path, files) / "cy.dic"}
    report = check(
        "llyfrgelliau mawr llyfgrell", "cy", settings=QualitySettings(dictionaries=dictionaries)
    )
    assert [(f.kind, f.fix) for f in report.findings] == [("misspelling", "llyfrgell")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.csv", "source,target\nFähre,ferry\n,Nordlyx\n"),
        ("terms.csv", "Terms\n\nEN;DE;fr\nferry;Fähre;bac\nNordlyx;;\n"),
        ("terms.tsv", "Fähre\tferry\nNordlyx\tNordlyx\n"),
        ("terms.txt", "Fähre\tferry\nNordlyx\n"),
        ("terms.txt", "en\tde\tnote\nferry\tFähre\tnoun\nNordlyx\n"),
        ("terms.csv", "Terms,2024\nEnglish,German,Notes\nferry,Fähre,noun\nNordlyx\n"),
        ("terms.csv", "Nr;Englisch;Deutsch\n1;ferry;Fähre\n2;Nordlyx;\n"),
        ("terms.csv", "EN-US,DE-DE\nferry,Fähre\nNordlyx,\n"),
        ("terms.csv", "Target (en),Source term\nferry,Fähre\nNordlyx,\n"),
        ("terms.csv", "Fähre,ferry,DE,EN\nFähre,boat,DE,FR\nNordlyx,Nordlyx,DE,EN\n"),
        ("terms.csv", "source,target,status\nFähre,ferry,\nFähre,boat,Forbidden\n,Nordlyx,\n"),
        ("terms.csv", "source,target\nFähre,packet / ferry\n,Nordlyx\n"),
    ],
)
def test_glossaries(name, content, write_files, tmp_path):
    glossary = QualitySettings(glossary=write_files(tmp_path, {name: content}) / name)
    texts = ["The boat left.", "The ferries left.", "Ask Nordlix."]
    sources = ["Die Fähre fuhr.", "Die Fähre fuhr.", "Frag nach."]
    report = check(texts, "en", sources, source_language="de", settings=glossary)
    assert [(f.segment, f.kind) for f in report.findings] == [
        (1, "terminology"),
        (3, "misspelling"),
    ]


@pytest.mark.parametrize("content", ["Nordlyx\n", "Term\nNordlyx\n", "Term,Note\nNordlyx,firm\n"])
def test_a_glossary_of_names(content, write_files, tmp_path):
    path = write_files(tmp_path, {"names.csv": content}) / "names.csv"
    assert kinds("Ask Nordlix.", glossary=path) == ["misspelling"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("terms.txt", "Fähre = ferry\nBoot = boat\n", "no list of names"),
        ("terms.tbx", "<martif>\n  <term>ferry</term>\n</martif>", "no list of names"),
        ("terms.csv", "1,Fähre,ferry\n", "line 1: has over two columns"),
    ],
)
def test_a_glossary_that_is_unclear_is_refused(name, content, cause, write_files, tmp_path):
    with pytest.raises(InputError, match=cause):
        kinds("Fine.", glossary=write_files(tmp_path, {name: content}) / name)


def test_lines_as_open_gives_them_and_a_pair_of_languages():
    assert check(["\ufeffThe ferry left.\r\n", "It came back.\n"], "de-en").findings == []


@pytest.mark.parametrize(
    ("source", "wrong", "right"),
    [
        ("Take 0.5 mg.", "Nehmen Sie 5 mg.", "Nehmen Sie 0,5 mg."),
        ("Take 0.05 mg.", "Nehmen Sie 0,5 mg.", "Nehmen Sie 0,05 mg."),
        ("Take 2.5 mg.", "Nehmen Sie 5,2 mg.", "Nehmen Sie 2,50 mg."),
        ("It is 2 billion.", "Es sind 2 Billionen.", "Es sind 2 Milliarden."),
        ("It is 2.5 million.", "Es sind 2,5 Milliarden.", "Es sind 2,5 Mio. Euro."),
    ],
)
def test_amounts_with_the_same_digits(source, wrong, right):
    assert kinds(wrong, "en-de", source) == ["number"]
    assert kinds(right, "en-de", source) == []


def test_a_glossary_for_other_languages_is_listed_as_not_checked(write_files, tmp_path):
    path = write_files(tmp_path, {"terms.csv": "de,fr\nFähre,bac\n"}) / "terms.csv"
    report = check(
        "Fine.", "en", "Gut.", source_language="de", settings=QualitySettings(glossary=path)
    )
    assert [lack.check for lack in report.not_checked] == ["glossary_terms", "glossary_spellings"]


PIECES = st.sampled_from(
    [
        *"aZé ß.,;:!?()[]\"„“«»'&%{}<>/\\-\t\u00a0\u0301\0ﬁİ船ب1٣²",
        "  ",
        "the ",
        "Maria ",
        "three ",
        "he ",
    ]
)
LINES = st.lists(PIECES, max_size=25).map("".join)


@settings(max_examples=150)
@given(st.lists(st.tuples(LINES, LINES), max_size=4), st.sampled_from(["en", "zh", "cy"]))
def test_any_text_gives_spans_within_it(pairs, language):
    report = check([text for text, _ in pairs], language, [source for _, source in pairs])
    for finding in report.findings:
        assert 0 <= finding.start <= finding.end <= len(report.texts[finding.segment - 1])
    assert ((report.qualities >= 1) & (report.qualities <= 5)).all()


@pytest.fixture
def delivery(write_files, tmp_path):
    return write_files(tmp_path, {"en.txt": ["Fine.", "I want to to go.", "Yes , sir."]}) / "en.txt"


def test_json_has_every_segment(cli, delivery):
    rows = json.loads(cli("check", delivery, "-l", "en", "--format", "json", status=1).stdout)
    assert [(row["segment"], row["error_score"]) for row in rows] == [(1, 0), (2, 0.5), (3, 0.1)]
    assert rows[0]["quality"] == 5 and "numbers" in rows[0]["not_checked"]
    wanted = {"kind": "duplication", "severity": "major", "start": 7, "end": 12}
    assert wanted.items() <= rows[1]["findings"][0].items()


def test_csv_has_the_same_findings(cli, delivery):
    printed = cli("check", delivery, "-l", "en", "--format", "csv", status=1).stdout
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert [len(json.loads(row["findings"])) for row in rows] == [0, 1, 1]


def test_the_bar_decides_the_exit_status(cli, delivery):
    assert "I want ⟦to to⟧ go." in cli("check", delivery, "-l", "en", status=1).stdout
    cli("check", delivery, "-l", "en", "--min-quality", "3.5")
    cli("check", "-", "-l", "en", "--min-quality", "5", stdin="Yes , sir.\n", status=1)


def test_bad_input_is_named(cli, delivery, write_files, tmp_path):
    short = write_files(tmp_path, {"de.txt": ["Gut."]}) / "de.txt"
    assert "has 3 lines" in cli("check", delivery, "-l", "en", "--source", short, status=2).output
    assert "language" in cli("check", delivery, status=2).output


def test_xliff_brings_its_source_and_language(cli, write_files, tmp_path):
    xliff = """<xliff version="1.2"><file source-language="de" target-language="en"><body>
    <trans-unit id="1"><source>Es kostet 45 Euro.</source><target>It costs 54 euros.</target>
    </trans-unit></body></file></xliff>"""
    path = write_files(tmp_path, {"job.xlf": xliff}) / "job.xlf"
    assert "45 has become 54" in cli("check", path, status=1).stdout


@pytest.fixture
def faults(cli, write_files, tmp_path):
    def run(name, content, *options, status=1):
        path = write_files(tmp_path, {name: content}) / name
        rows = json.loads(cli("check", path, *options, "--format", "json", status=status).stdout)
        return [[finding["kind"] for finding in row["findings"]] for row in rows]

    return run


def test_of_a_cat_file_the_final_target_is_checked_with_its_tags(faults):
    source = '<source>Die <g id="1">Fähre</g> fuhr nach <x id="2"/>.</source>'
    good = '<target>The <g id="1">ferry</g> went to <x id="2"/>.</target>'
    bad = '<target>The ferry went to <x id="2"/>.</target>'
    units = "".join(
        f'<trans-unit>{source}{final}<alt-trans origin="MT">{proposal}</alt-trans></trans-unit>'
        for final, proposal in [(good, bad), (bad, good), (good, good)]
    )
    head = '<xliff version="1.2"><file source-language="de" target-language="en">'
    assert faults("a.xlf", f"{head}<body>{units}</body></file></xliff>") == [[], ["tag"], []]


def test_phrases_tags_are_checked(faults):
    head = '<xliff xmlns:m="http://www.memsource.com/mxlf/2.0"><file target-language="en"><body>'
    unit = "<trans-unit><source>{b>Ja&lt;b},{j} {1}.</source><target>{b>Yes&lt;b}.</target>"
    assert faults("a.mxliff", f"{head}{unit}</trans-unit></body></file></xliff>") == [["tag"]]


def test_a_sheet_with_an_output_and_its_post_edit(cli, faults, tmp_path):
    sheet = "source,Google,Google PE\nIch will gehen.,I want to go.,I want to to go.\n"
    assert faults("a.csv", sheet, "-l", "de-en", "--system", "google.pe") == [["duplication"]]
    assert "Google, Google.pe" in cli("check", tmp_path / "a.csv", "-l", "en", status=2).output


def test_a_sheets_source_is_read_in_its_own_code_page(cli, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("source;target\nPrišiel Kováč Šťastný.;Kováč Šťastný came.\n", "cp1250")
    assert "read as cp1250" in cli("check", path, "-l", "sk-en").stderr


def test_a_singular_may_print_the_count(faults):
    entry = 'msgid "Eine Datei"\nmsgid_plural "%d Dateien"\nmsgstr[0] "%d file"\nmsgstr[1] "Files"'
    assert faults("a.po", entry, "-l", "de-en") == [[], ["placeholder"]]


def test_a_blank_file_does_not_pass(cli, write_files, tmp_path):
    path = write_files(tmp_path, {"a.txt": "\n\n"}) / "a.txt"
    assert "holds no text" in cli("check", path, "-l", "en", status=2).output


def test_an_article_is_checked_by_paragraph(faults):
    text = "# Ferry\n\nIt left (with two\ncars) to\nto **Dover**.\n"
    assert faults("a.md", text, "-l", "en") == [[], ["duplication"]]


def test_the_command_loads_nothing_heavy(delivery):
    command = [sys.executable, "-X", "importtime", "-m", "pipelines", "check", delivery, "-l", "en"]
    log = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "hunspell" in loaded and loaded.isdisjoint({"pandas", "numba", "dagster", "scipy"})
