"""Large input within the limits is scored, and input past them is refused, under caps."""

import json
import random
import resource
import subprocess
import sys

import pytest

import mtassay
from mtassay.core.limits import MAX_SEGMENT_CHARACTERS
from mtassay.metrics.registry import default_metrics

GIGABYTE = 2**30
# Generous, since kernels may have to be compiled: these catch what grows without bound.
CAPS = {resource.RLIMIT_DATA: 2 * GIGABYTE, resource.RLIMIT_CPU: 300}


def capped(*arguments):
    def set_caps():
        for kind, cap in CAPS.items():
            resource.setrlimit(kind, (cap, cap))

    command = [sys.executable, "-m", "pipelines", *arguments]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=set_caps)


def test_a_long_segment_and_a_looping_one_get_every_score(tmp_path, write_files):
    draw = random.Random(0)
    words = [f"w{draw.randrange(500)}" for _ in range(2000)]
    outputs = [" ".join(draw.sample(words, 2000)), "the ferry left the port " * 500]
    references = [" ".join(words), "the ferry left the port at dawn"]
    write_files(tmp_path, {"output.txt": outputs, "reference.txt": references})
    files = tmp_path / "output.txt", "-r", tmp_path / "reference.txt"
    result = capped(
        "score", *files, "-m", ",".join(default_metrics()), "--segments", "--format", "json"
    )
    assert result.returncode == 0, result.stderr
    scores = {(row["segment"], row["metric"]): row["score"] for row in json.loads(result.stdout)}
    assert len(scores) == 2 * len(default_metrics())
    assert scores[1, "per"] == 0
    assert scores[2, "wer"] == pytest.approx(100 * (2500 - 5) / 7)


def test_a_segment_past_the_limit_is_refused_with_its_line(tmp_path, write_files):
    write_files(tmp_path, {"output.txt": ["fine", "word " * 10**7], "reference.txt": ["a", "b"]})
    result = capped("score", tmp_path / "output.txt", "-r", tmp_path / "reference.txt")
    assert result.returncode == 2
    assert "output.txt, line 2: a segment is over the limit" in result.stderr


def test_the_library_has_the_same_limit():
    with pytest.raises(mtassay.InputError, match="over the limit"):
        mtassay.score({"e": ["x" * (MAX_SEGMENT_CHARACTERS + 1)]}, [["x"]], language="en")


def test_too_many_engines_are_refused(tmp_path, write_files, cli):
    engines = {f"corpora/c.en-de/engines/e{number}.txt": "x" for number in range(1001)}
    write_files(tmp_path, engines | {"corpora/c.en-de/source.txt": "x"})
    assert "the limit is 1,000" in cli("run", tmp_path, status=2).stderr
