"""Declaring checks, and validating the names of their kinds."""

import subprocess
import sys
from importlib import import_module

import pytest

from mtassay import InputError, check
from mtassay.project.settings import read_settings
from mtassay.quality import checks, registry
from mtassay.quality.settings import QualitySettings

NEW_CHECK = '''"""Checking for runs of exclamation marks."""

import regex

from mtassay.quality.context import CheckContext, Findings, RawFinding, finds

_RUN = regex.compile(r"!{2,}")


@finds("style", severity="minor")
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
    line = registry.Entry("style", "exclamations")
    monkeypatch.setattr(registry, "CHECKS", (*registry.CHECKS, line))

    def found(settings):
        findings = check("It left!!!", "en", settings=settings).findings
        return [(f.check, f.kind, f.severity, f.start, f.fix) for f in findings]

    assert found(None) == [("exclamations", "style", "minor", 7, "!")]
    assert found(read_settings(tmp_path).quality) == [("exclamations", "style", "major", 7, "!")]
    assert found(QualitySettings(disable=("style",))) == []


def test_the_kinds_read_from_source_are_those_of_the_checks_and_have_one_severity_each():
    loaded = [getattr(import_module(entry.full_module), entry.name) for entry in registry.CHECKS]
    defaults = {(each.kind, each.severity) for each in loaded}
    assert sorted(kind for kind, _ in defaults) == sorted(registry.declared_kinds())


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
