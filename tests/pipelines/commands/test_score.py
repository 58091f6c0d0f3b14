"""`mtassay score`. Expected values are sacrebleu 2.6's."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest

from mtassay.statistics import resampling

ROOT = Path(__file__).parents[3]
R, H = "the ferry left the port at dawn", "the ferry left port at noon"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, *lines, encoding="utf-8"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("".join(f"{line}\n" for line in lines), encoding)
        return name

    return write


@pytest.fixture
def rows(cli):
    return lambda *words, **how: json.loads(cli("score", *words, "--format", "json", **how).stdout)


def column(rows, name):
    return [row[name] for row in rows]


def test_default_metrics_and_columns(write, rows):
    found = rows(write("google.txt", H), "-r", write("ref.txt", R))
    assert list(found[0]) == ["system", "metric", "score", "signature"]
    assert column(found, "metric") == ["bleu", "chrf", "ter"]
    assert column(found, "system") == ["google"] * 3
    assert column(found, "score") == pytest.approx([32.15935109119, 59.18053902713, 28.57142857143])


@pytest.mark.parametrize("words", ["-m bleu,chrF", "-m bleu -m chrf", "-m BLEU-4 chrf"])
def test_ways_to_name_metrics(write, rows, words):
    found = rows(write("a.txt", H), "-r", write("ref.txt", R), *words.split())
    assert column(found, "metric") == ["bleu", "chrf"]


def test_standard_input_and_widths(write, cli):
    words = "score", "-r", write("ref.txt", R)
    assert cli(*words, "-b", stdin=H).stdout == "32.2\n59.2\n28.6\n"
    assert cli(*words, "-b", "-w", 3, "-m", "ter", stdin=H).stdout == "28.571\n"
    assert cli(*words, stdin=H).stdout.splitlines()[2].split()[:3] == ["stdin", "bleu", "32.16"]


def test_segments(write, cli):
    words = write("a.txt", "good night", H), "-r", write("ref.txt", "good night", ""), "-m", "bleu"
    result = cli("score", *words, "--segments", "--format", "json")
    found = json.loads(result.stdout)
    assert [(row["segment"], row["score"]) for row in found] == [(1, 100), (2, None)]
    assert "|eff:yes|" in found[0]["signature"]
    assert "1 of 2 segments" in result.stderr


def test_options_reach_the_metrics(write, rows):
    options = "-tok char -lc --chrf-word-order 2 --ter-case-sensitive --no-ter-normalized -l en-zh"
    found = rows(write("a.txt", H), "-r", write("ref.txt", R), *options.split())
    assert [signature.partition("|version")[0] for signature in column(found, "signature")] == [
        "nrefs:1|case:lc|eff:no|tok:char|smooth:exp",
        "nrefs:1|case:mixed|eff:yes|nc:6|nw:2|space:no",
        "nrefs:1|case:mixed|tok:tercom|norm:no|punct:yes|asian:yes",
    ]


def test_files_with_one_stem_stay_apart(write, rows):
    files = write("old/out.txt", H), write("new/out.txt", R), "new/out.txt"
    found = rows(*files, "-r", write("ref.txt", R), "-m", "wer")
    assert column(found, "system") == ["old/out.txt", "new/out.txt", "new/out.txt (2)"]
    assert column(found, "score") == pytest.approx([200 / 7, 0, 0])


@pytest.mark.parametrize("option", ["-l en-sk", "--encoding cp1250"])
def test_legacy_encodings_and_final_blank_lines(write, rows, option):
    line = "loď odišla z prístavu ráno"
    files = write("a.txt", line, "", encoding="cp1250"), "-r", write("ref.txt", line)
    assert column(rows(*files, *option.split()), "score") == [100, 100, 0]


def test_a_file_that_holds_systems_and_a_reference(write, rows):
    table = write("all.csv", "source,reference,google,deepl", f"Die Fähre,{R},{H},{R}")
    found = rows(table, "-m", "ter")
    assert {row["system"]: round(row["score"]) for row in found} == {"google": 29, "deepl": 0}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("three.txt -r two.txt", "three.txt: has 3 lines, but two.txt has 2"),
        ("two.txt -r two.txt -r three.txt", "three.txt: has 3 lines, but two.txt has 2"),
        ("empty.txt -r two.txt", "empty.txt: is empty"),
        ("absent.txt -r two.txt", "absent.txt: cannot be read"),
        ("two.txt", "-r FILE"),
        ("two.txt -r two.txt -m chrff", "nearest known one is 'chrf'"),
        ("two.txt -r two.txt -l en-qq1", "language"),
        ("two.txt -r two.txt --paired-ar", "needs a baseline"),
        ("two.txt -r two.txt --confidence --segments", "neither --segments"),
        ("two.txt -r two.txt --chrf-beta 0", "chrf_beta must be above 0"),
    ],
)
def test_bad_input(write, cli, words, message):
    write("three.txt", H, H, H), write("two.txt", R, R), write("empty.txt")
    result = cli("score", *words.split(), status=2)
    assert message in result.stderr
    assert not result.stdout


@pytest.mark.parametrize(
    ("test", "expected"),
    [("--paired-bs", [201 / 1001, 29 / 1001]), ("--paired-ar", [4464 / 10001, 2931 / 10001])],
)
def test_paired_tests_count_ties(write, rows, test, expected):
    references = [f"the ferry left port {i} at dawn" for i in range(10)]
    a = [line.replace("dawn", "noon") for line in references[:6]] + references[6:]
    b = references[:8] + [line.replace("ferry", "boat") for line in references[8:]]
    files = write("a.txt", *a), write("b.txt", *b), write("copy.txt", *a)
    found = rows(*files, "-r", write("ref.txt", *references), "-m", "bleu,ter", test)
    assert column(found, "p_value") == [None, None, *expected, 1, 1]


@pytest.mark.parametrize("test", ["bs", "ar"])
def test_paired_tests_draw_as_sacrebleu_does(write, rows, monkeypatch, test):
    monkeypatch.setattr(resampling, "CELLS_PER_BLOCK", 1)
    generator = np.random.default_rng(0)
    a, b, reference = ([" ".join(generator.choice(R.split(), 9)) for _ in range(37)] for _ in "abr")
    metrics = {"bleu": BLEU(), "chrf": CHRF()}
    signatures, results = PairedTest([("a", a), ("b", b)], metrics, [reference], test, 300)()
    files = write("a.txt", *a), write("b.txt", *b), "-r", write("ref.txt", *reference)
    found = rows(*files, "-m", "bleu,chrf", f"--paired-{test}", f"--paired-{test}-n", 300)
    for row, (name, signature) in zip(found[2:], signatures.items(), strict=True):
        expected = results[name][1]
        assert row["p_value"] == expected.p_value
        assert row["signature"].split("|")[:-1] == str(signature).split("|")[:-1]
        if test == "bs":
            assert (row["mean"], row["ci"]) == pytest.approx((expected.mean, expected.ci), abs=1e-4)


def test_a_second_run_compiles_nothing_and_imports_nothing_heavy(write, cli):
    words = "score", Path(write("a.txt", H)).resolve(), "-r", Path(write("ref.txt", R)).resolve()
    cli(*words)
    command = [sys.executable, "-X", "importtime", "-m", "pipelines", *words]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "32.16" in result.stdout
    assert "Compiling" not in result.stderr
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert not imported & {"pandas", "pyarrow", "scipy.linalg", "dagster", "duckdb"}


def test_synonyms_from_a_thesaurus(cli, write, rows):
    files = write("h.txt", "a big ship"), "-r", write("r.txt", "a large ship"), "-m", "terp"
    thesaurus = write("th.dat", "UTF-8", "big|1", "(adj)|large")
    assert column(rows(*files), "score")[0] > 0
    assert column(rows(*files, "--thesaurus", thesaurus), "score") == [0]
    assert "-l en" in cli("score", *files, "--wordnet", ".", status=2).output


def test_articles_are_scored_without_their_markup(write, rows):
    page = write("h.html", "<nav>Home</nav>", f"<p><b>{R}</b></p>")
    assert column(rows(page, "-r", write("r.md", f"*{R}*"), "-m", "wer"), "score") == [0]
