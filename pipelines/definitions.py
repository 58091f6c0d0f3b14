"""Assembles a project's Dagster definitions, for the command line, the UI and the tests."""

import os
import warnings
from pathlib import Path

import dagster as dg

from assets.building.declaration import declared
from assets.building.materialising import evaluation_assets
from assets.building.observing import observable_sources
from mtassay.core.output_folder import OutputFolder
from pipelines import automation
from pipelines.jobs import EVALUATION
from resources.cluster import ClusterResource
from resources.project import ProjectResource

# Dagster warns that these are new, which users can do nothing about. It passes `owners` itself.
_NEW_FEATURES = (
    "Function `multi_observable_source_asset`",
    "Class `ObserveResult`",
    "Virtual assets",
    "Parameter `owners` of initializer",
)


def build_definitions(
    project: Path, out: Path | None = None, scheduler: str | None = None
) -> dg.Definitions:
    for features in _NEW_FEATURES:
        warnings.filterwarnings("ignore", features)
    folder = project.absolute()
    resource = ProjectResource(folder=str(folder), out=str(OutputFolder.of(folder, out).folder))
    evaluation = dg.Definitions(
        assets=[observable_sources(), evaluation_assets(), *declared(dg.AssetsDefinition)],
        jobs=[EVALUATION],
        resources={"project": resource, "cluster": ClusterResource(scheduler=scheduler)},
        executor=dg.in_process_executor,
    )
    return dg.Definitions.merge(evaluation, automation.definitions(resource))


@dg.definitions
def from_environment() -> dg.Definitions:
    """The code location: MTASSAY_PROJECT, MTASSAY_OUT and MTASSAY_SCHEDULER say what to work on."""
    out = os.environ.get("MTASSAY_OUT")
    return build_definitions(
        Path(os.environ.get("MTASSAY_PROJECT", ".")),
        Path(out) if out else None,
        os.environ.get("MTASSAY_SCHEDULER") or None,
    )
