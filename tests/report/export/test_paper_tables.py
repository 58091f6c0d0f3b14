import re

from tests.report.samples import MAIN


def test_latex_escapes_names(export):
    text = export("tables.tex", "--corpus", MAIN)[0].read_text(encoding="utf-8")
    assert r"\textless{}img src=x onerror=alert(1)\textgreater{}" in text
    assert r"my\_engine@2" in text
    assert not re.search(r"[<>|]|(?<!\\)_", text)
    assert text.count(r"\begin{longtable}") == text.count(r"\end{longtable}") == 4


def test_markdown_has_the_chosen_metrics_tables(export, project, sql):
    text = export("tables.md", "--corpus", MAIN, "--metric", "TER")[0].read_text(encoding="utf-8")
    query = f"SELECT min(score) AS best FROM standings WHERE corpus = '{MAIN}' AND metric = 'ter'"
    assert re.search(rf"\| +1 \| &lt;img .* {sql(project, query)['best'][0]:.2f} \|", text)
    assert "TER (lower is better)" in text
    assert all(f"### {title}" in text for title in ("Analysis of variance", "Post-hoc tests"))
    assert "<" not in text
