"""The manual's code location, in a workspace and an instance that are a data engineer's own."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
THEIR_ASSETS = """
import dagster as dg
from resources import NAME

defs = dg.Definitions(assets=[dg.AssetSpec(NAME)])
"""
QUERY = """{ repositoriesOrError { ... on RepositoryConnection { nodes {
    location { name } assetNodes { assetKey { path } } sensors { name } schedules { cronSchedule }
} } } }"""


def test_ours_loads_beside_packages_of_the_same_names(tmp_path, write_files):
    manual = (ROOT / "docs/operating.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```yaml\n(load_from:.*?)```", manual, re.DOTALL)
    workspace = yaml.safe_load(example)
    ours = workspace["load_from"][-1]["python_module"]
    ours |= {"executable_path": sys.executable, "working_directory": str(ROOT)}
    files = {
        "workspace.yaml": yaml.safe_dump(workspace),
        "assets/__init__.py": THEIR_ASSETS,
        "resources/__init__.py": "NAME = 'orders'",
        "home/dagster.yaml": "telemetry: {enabled: false}",
        "project/mtassay.toml": '[translation]\nschedule = "5 4 * * *"',
    }
    write_files(tmp_path, files)
    environment = os.environ | {
        "DAGSTER_HOME": str(tmp_path / "home"),
        "MTASSAY_PROJECT": str(tmp_path / "project"),
        # As if their packages were installed.
        "PYTHONPATH": str(tmp_path),
    }
    # The code servers write to standard output too.
    answer = tmp_path / "answer.json"
    program = Path(sys.executable).with_name("dagster-graphql")
    command = [program, "--workspace", "workspace.yaml", "--text", QUERY, "--output", answer]
    reply = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert reply.returncode == 0, reply.stderr
    nodes = json.loads(answer.read_text())["data"]["repositoriesOrError"]["nodes"]
    locations = {node["location"]["name"]: node for node in nodes}
    assert locations.keys() == {"assets", "mtassay"}, reply.stderr
    assert locations["assets"]["assetNodes"] == [{"assetKey": {"path": ["orders"]}}]
    assert {"assetKey": {"path": ["anova"]}} in locations["mtassay"]["assetNodes"]
    assert locations["mtassay"]["sensors"] == [
        {"name": "changed_files"},
        {"name": "observe_inputs"},
    ]
    assert locations["mtassay"]["schedules"] == [{"cronSchedule": "5 4 * * *"}]
    assert (tmp_path / "home/dagster.yaml").read_text() == files["home/dagster.yaml"]
