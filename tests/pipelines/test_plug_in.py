"""The manual's example metric, registered from another package, reaches every analysis."""

import re
from pathlib import Path

MANUAL = Path(__file__).resolve().parents[2] / "docs/metrics.md"


def test_a_registered_metric_is_scored_and_analysed(
    project, tmp_path, write_files, process, sql, monkeypatch
):
    (example,) = re.findall(
        r"```python\n(from mtassay.metrics.*?)```", MANUAL.read_text(), re.DOTALL
    )
    package = {
        "gap.py": example,
        "gap-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: gap\nVersion: 1\n",
        "gap-1.dist-info/entry_points.txt": "[mtassay.metrics]\nlength_gap = gap:LengthGap\n",
    }
    monkeypatch.setenv("PYTHONPATH", str(write_files(tmp_path / "site", package)))
    write_files(
        project,
        {
            "mtassay.toml": '[scoring]\nmetrics = ["length_gap", "chrf"]',
            "corpora/news.de-en/engines/terse.txt": ["ferry"] * 30,
        },
    )
    run = process("run", project)
    output, _ = run.communicate()
    assert run.returncode == 0, output
    gaps = sql(project, "FROM system_scores WHERE metric = 'length_gap'").set_index("system")
    assert gaps["score"]["good"] == 0 < gaps["score"]["terse"]
    assert sql(project, "FROM anova WHERE metric = 'length_gap'")["p_value"][0] < 0.001
    assert "length_gap" in sql(project, "FROM correlations")["metric_b"].tolist()

    write_files(
        tmp_path / "site", {"gap.py": example.replace("        return ", "        return 2 * ", 1)}
    )
    assert process("run", project).wait() == 0
    doubled = sql(project, "FROM system_scores WHERE metric = 'length_gap'").set_index("system")
    assert doubled["score"]["terse"] == 2 * gaps["score"]["terse"]
