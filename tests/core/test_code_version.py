"""After an edit to a copy of the source, the assets that run that code get a new version."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
VERSIONS = """
import json
from assets.building.declaration import Declaration, declared
from mtassay.core.installation import installation_version
versions = {asset.name: asset.code_version for asset in declared(Declaration)}
print(json.dumps(versions | {"installation": installation_version()}))
"""
PLUG_IN = {
    "gap/__init__.py": """
from mtassay.metrics.lexical.wer import Wer
from .scale import TOP

class Gap(Wer):
    name, scale = "gap", (0, TOP)
""",
    "gap/scale.py": "TOP = 10\n",
    "gap-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: gap\nVersion: 1\n",
    "gap-1.dist-info/entry_points.txt": "[mtassay.metrics]\ngap = gap:Gap\n",
}


@pytest.fixture(scope="module")
def changed_by(tmp_path_factory, write_files):
    copy = write_files(tmp_path_factory.mktemp("source"), PLUG_IN)
    for package in ("mtassay", "warehouse", "resources", "assets"):
        shutil.copytree(ROOT / package, copy / package, ignore=shutil.ignore_patterns("*.nb?"))

    def versions():
        command = [sys.executable, "-c", VERSIONS]
        return json.loads(subprocess.check_output(command, cwd=copy))

    before = versions()

    def changed(name, old, new):
        original = (copy / name).read_text(encoding="utf-8")
        assert old in original
        (copy / name).write_text(original.replace(old, new, 1), encoding="utf-8")
        after = versions()
        (copy / name).write_text(original, encoding="utf-8")
        assert after.pop("installation") != before["installation"]
        return {name for name in after if after[name] != before[name]}

    return changed


def test_a_comment_or_a_docstring_changes_no_asset(changed_by):
    assert not changed_by("mtassay/report/charts/theme.py", '"""', '# A comment.\n"""More. ')


def test_a_style_sheet_changes_only_the_report(changed_by):
    assert changed_by("mtassay/report/html/styles/base.css", "{", "{ color: red;") == {"report"}


def test_a_check_that_is_found_by_its_name_changes_only_the_quality_checks(changed_by):
    edit = "def doubled_spaces(", "def doubled_spaces(extra, "
    assert changed_by("mtassay/quality/checks/spacing.py", *edit) == {"quality"}


def test_an_asset_does_not_change_with_its_neighbour_in_the_file(changed_by):
    assert changed_by("assets/words.py", "len(names) < 2", "len(names) < 3") == {"similarity"}


def test_a_plug_ins_code_changes_the_scores_but_not_the_texts(changed_by):
    changed = changed_by("gap/scale.py", "10", "20")
    assert "lexical_scores" in changed
    assert not changed & {"segments", "translations", "alignment_links", "quality"}
