import shutil
import sys
from pathlib import Path
from threading import Event

import pytest

from mtassay.engines.base import build_engine
from mtassay.engines.languages import Pair
from mtassay.engines.settings import EngineSettings
from mtassay.services.errors import ServiceError


def translate(segments, pair=("en", "es"), **settings):
    return build_engine(EngineSettings(**settings), Path(), Event()).translate(
        segments, Pair(*pair)
    )


def python(code, *arguments):
    return (sys.executable, "-Xutf8", "-c", f"import os, sys, time\n{code}", *arguments)


def test_a_command_gets_its_languages_and_no_shell():
    command = python("for _ in sys.stdin: print(*sys.argv[1:])", "{source}-{target}", "$HOME;*")
    assert translate(["a"], command=command, languages={"es": "spa"}) == ["en-spa $HOME;*"]


def test_only_our_line_breaks_reach_a_command():
    command = python("print(*sys.stdin.read().splitlines(), sep='\\r\\n')")
    assert translate(["a\rb\u2028c\x0cd", "ž"], command=command) == ["a b c d", "ž"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("print('one')", "1 lines for 2"),
        ("print('loading', 'a', 'b', sep='\\n')", "3 lines for 2"),
        ("sys.exit('bad key ' + os.environ['VENDOR_TOKEN'])", r"status 1: bad key \*\*\*$"),
        ("sys.stdout.buffer.write(b'\\xff\\nb\\n')", "UTF-8"),
    ],
)
def test_a_commands_errors(code, message, monkeypatch):
    monkeypatch.setenv("VENDOR_TOKEN", "a-long-secret")
    with pytest.raises(ServiceError, match=message):
        translate(["a", "b"], command=python(code))


def test_a_command_that_hangs_or_is_not_there():
    with pytest.raises(ServiceError, match="did not end"):
        translate(["a"], command=python("time.sleep(30)"), timeout=0.2)
    with pytest.raises(ServiceError, match=r"^no-such-program could not be started"):
        translate(["a"], command="no-such-program --key secret")


@pytest.mark.skipif(not shutil.which("apertium"), reason="needs Debian's apertium-eng-spa")
def test_apertium_moves_no_word_to_another_line():
    segments = ["I see the red", "car is here"]
    assert "rojo" in translate(segments, command="apertium -u eng-spa")[0]
    assert "rojo" in translate(segments, command="apertium -u eng-spa", blank_lines=False)[1]


@pytest.mark.models
def test_t5_finds_its_own_prefix_and_refuses_other_pairs():
    pytest.importorskip("transformers")
    settings = {"kind": "huggingface", "model": "google-t5/t5-small"}
    assert translate(["The house is wonderful."], ("en", "de"), **settings) == [
        "Das Haus ist wunderbar."
    ]
    with pytest.raises(ServiceError, match="not trained on en-sk"):
        translate(["a"], ("en", "sk"), **settings)
