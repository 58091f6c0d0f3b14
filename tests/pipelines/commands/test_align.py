import json
import shutil
import subprocess
import sys

import pytest
from translate.storage.tmx import tmxfile

from tests.alignment.texts import parallel

needs_hunalign = pytest.mark.skipif(not shutil.which("hunalign"), reason="hunalign is not on PATH")
SOURCE = ["Novak & Sons opened in 1921.", "It sold 300 boats in Dover, and it sold 45 in Calais."]
TARGET = ["Novak & Sons öffnete 1921.", "Sie verkaufte 300 Boote in Dover.", "Und 45 in Calais."]


@pytest.fixture
def align(cli, tmp_path, write_files):
    def run(source, target, *options, status=0):
        write_files(tmp_path, {"source.txt": source, "target.txt": target})
        paths = tmp_path / "source.txt", tmp_path / "target.txt"
        return cli("align", *paths, "-l", "en-de", *options, status=status)

    return run


def columns(result, count):
    return [line.split("\t")[:count] for line in result.stdout.splitlines()]


def test_links_count_from_zero_and_rows_from_one(align):
    texts = " ".join(SOURCE), " ".join(TARGET)
    assert align(*texts, "--format", "links").stdout == "0\t0\n1\t1,2\n"
    row = json.loads(align(*texts, "--format", "json").stdout)[1]
    assert (row["source_sentences"], row["target_sentences"], row["kept"]) == ("2", "2,3", True)
    assert row["target_text"] == " ".join(TARGET[1:])


def test_hunaligns_formats(align):
    ladder = align(SOURCE, TARGET, "--presplit", "--format", "ladder")
    assert columns(ladder, 2) == [["0", "0"], ["1", "1"], ["2", "3"]]
    text = align(SOURCE, TARGET, "--presplit", "--format", "text")
    assert columns(text, 2)[1] == [SOURCE[1], " ~~~ ".join(TARGET[1:])]
    single = align(SOURCE, TARGET, "--presplit", "--format", "text", "--one-to-one")
    assert columns(single, 2) == [[SOURCE[0], TARGET[0]]]


def test_another_tool_reads_our_tmx(align):
    written = align(SOURCE, [f"{TARGET[0]} <b>\x07", *TARGET[1:]], "--presplit", "--format", "tmx")
    units = tmxfile.parsestring(written.stdout_bytes).units
    assert [(unit.source, unit.target.strip()) for unit in units] == [
        (SOURCE[0], f"{TARGET[0]} <b>"),
        (SOURCE[1], " ".join(TARGET[1:])),
    ]


def test_paragraph_marks_keep_their_lines_and_match_no_sentence(align):
    source, target = [SOURCE[0], "<p>", SOURCE[1]], ["", TARGET[0], "<p>", *TARGET[1:]]
    links = align(source, target, "--presplit", "--format", "links")
    assert links.stdout == "\t0\n0\t1\n1\t2\n2\t3,4\n"


def test_a_dictionary_has_the_target_first(align, tmp_path, write_files):
    write_files(tmp_path, {"good.dic": ["Huhn @ hen", ""], "bad.dic": ["Huhn @ hen", "Hund dog"]})
    texts = ["The dog ran.", "The cat sat.", "The hen ate."], ["Das Huhn aß."]
    options = ("--presplit", "--format", "links", "--dictionary")
    assert "2\t0" in align(*texts, *options, tmp_path / "good.dic").stdout.splitlines()
    assert "bad.dic, line 2" in align(*texts, *options, tmp_path / "bad.dic", status=2).stderr


@pytest.mark.parametrize("aligner", ["builtin", pytest.param("hunalign", marks=needs_hunalign)])
def test_unequal_and_empty_files(align, aligner):
    source, target = parallel(12)
    options = ("--presplit", "--format", "links", "--aligner", aligner)
    assert "target.txt: holds no" in align(source, "", *options, status=2).stderr
    sides = zip(*columns(align(source, target[:2], *options), 2), strict=True)
    numbers = [",".join(filter(None, side)) for side in sides]
    assert numbers == [",".join(map(str, range(12))), "0,1"]


@needs_hunalign
def test_the_adapter_gives_hunaligns_links(align):
    source, target = parallel(60)
    links = align(source, target, "--presplit", "--format", "links", "--aligner", "hunalign")
    assert links.stdout.splitlines() == [f"{k}\t{k}" for k in range(60)]


def test_a_missing_hunalign_is_explained(align, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "not on PATH" in align(SOURCE, TARGET, "--aligner", "hunalign", status=2).stderr


def test_the_command_loads_no_heavy_library(align, tmp_path):
    align(SOURCE, TARGET)
    command = [sys.executable, "-X", "importtime", "-m", "pipelines", "align", "-l", "en-de"]
    paths = [tmp_path / "source.txt", tmp_path / "target.txt"]
    log = subprocess.run([*command, *paths], capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "numba" in loaded
    assert not loaded & {"pandas", "dagster", "torch", "scipy.stats"}


@pytest.mark.parametrize("ladder", ["0 0", "0 0 x", "1 1 0\n0 2 0", "0 0 0\n9 9 0", "0 0 nan"])
def test_a_ladder_that_does_not_fit_is_refused(align, monkeypatch, tmp_path, ladder):
    program = tmp_path / "hunalign"
    program.write_text(f"#!/bin/sh\necho '{ladder}' > 0.ladder\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "does not fit" in align(SOURCE, TARGET, "--aligner", "hunalign", status=2).stderr


def test_what_is_past_a_limit_is_refused(align, tmp_path, write_files):
    write_files(tmp_path, {"long.dic": ["Huhn @ hen", "Huhn @ " + "hen " * 500]})
    refusal = align(SOURCE, TARGET, "--dictionary", tmp_path / "long.dic", status=2).stderr
    assert "line 2: an entry is over the limit" in refusal
    refusal = align(SOURCE, "a\n" * 500_001, "--presplit", status=2).stderr
    assert "target.txt: has over 500,000 sentences" in refusal
