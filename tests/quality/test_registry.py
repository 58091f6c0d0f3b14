"""Declaring checks, and validating the names of their kinds."""

import subprocess
import sys

import pytest

from mtassay import InputError, check
from mtassay.project.settings import read_settings
from mtassay.quality import checks, registry
from mtassay.quality.settings import QualitySettings

NEW_CHECK = '''"""Checking for runs of exclamation marks."""

import regex

from mtassay.quality.context import CheckContext, Findings, RawFinding

_RUN = regex.compile(r"!{2,}")


def exclamations(context: CheckContext) -> Findings:
    for span in context.lines.find(_RUN):
        yield RawFinding(span, "one exclamation mark is enough", fix="!")
'''


def test_a_check_of_a_new_kind_takes_one_file_and_one_line(write_files, tmp_path, monkeypatch):
    settings_file = '[quality]\nseverities = { style = "major" }\n'
    write_files(tmp_path, {"style.py": NEW_CHECK, "mtassay.toml": settings_file})
    with pytest.raises(InputError, match="unknown kind 'style'"):
        read_settings(tmp_path)

    monkeypatch.setattr(checks, "__path__", [*checks.__path__, str(tmp_path)])
    line = registry.Check("style", "exclamations", "style", "minor")
    monkeypatch.setattr(registry, "CHECKS", (*registry.CHECKS, line))

    def found(settings):
        findings = check("It left!!!", "en", settings=settings).findings
        return [(f.check, f.kind, f.severity, f.start, f.fix) for f in findings]

    assert found(None) == [("exclamations", "style", "minor", 7, "!")]
    assert found(read_settings(tmp_path).quality) == [("exclamations", "style", "major", 7, "!")]
    assert found(QualitySettings(disable=("style",))) == []


def test_the_checks_of_one_kind_have_one_severity():
    defaults = {(each.kind, each.severity) for each in registry.CHECKS}
    assert len(defaults) == len(dict(defaults))


def test_a_misspelt_kind_is_refused_without_loading_the_checks():
    code = """
import sys
from mtassay.quality.settings import QualitySettings
try:
    QualitySettings(severities={"numbr": "minor"})
except ValueError as error:
    print(error, "numpy" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.endswith("the nearest known one is 'number' False\n")
