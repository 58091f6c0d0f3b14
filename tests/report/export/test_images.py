import base64
from xml.etree import ElementTree

import dagster as dg
import pytest

from mtassay.core.output_folder import OutputFolder
from pipelines.instance import open_instance
from tests.report.samples import FORMULA, MAIN


@pytest.mark.parametrize("plot", ["leaderboard", "significance", "residuals"])
def test_a_plot_names_its_metric_and_signature(export, plot):
    path, _ = export("plot.svg", "--corpus", MAIN, "--plot", plot, "--metric", "ter")
    text = " ".join(ElementTree.parse(path).getroot().itertext())
    assert "TER (lower is better) against the reference “ref”: nrefs:1" in text
    assert "my_engine" in text or FORMULA in text


def test_a_plot_as_png(export):
    assert export("plot.PNG", "--corpus", MAIN)[0].read_bytes().startswith(b"\x89PNG")


def test_dagster_shows_the_key_plots(project):
    with open_instance(OutputFolder.of(project)) as instance:
        event = instance.get_latest_materialization_event(dg.AssetKey("report"))
    metadata = event.asset_materialization.metadata
    for name in "leaderboard", "quality":
        image = metadata[f"{name}: {MAIN}"].value.partition("data:image/svg+xml;base64,")[2]
        picture = ElementTree.fromstring(base64.b64decode(image.removesuffix(")")))
        assert {FORMULA, "my_engine@2"} <= set(picture.itertext())
