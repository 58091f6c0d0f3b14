"""Assembles a project's Dagster definitions, for the command line, the UI and the tests."""

import os
from pathlib import Path

import dagster as dg

from assets.building.dagster_assets import build_resource, dagster_asset, file_specs
from assets.building.declaration import AssetDeclaration, declared
from assets.publishing import publishing_asset
from mtassay.core.output_folder import OutputFolder
from pipelines import automation
from pipelines.jobs import EVALUATION
from resources.cluster import ClusterResource
from resources.project import ProjectResource
from resources.versioned import create_resources


def build_definitions(
    project: Path, out: Path | None = None, scheduler: str | None = None
) -> dg.Definitions:
    folder = project.absolute()
    resource = ProjectResource(folder=str(folder), out=str(OutputFolder.of(folder, out).folder))
    evaluation = dg.Definitions(
        assets=[
            *file_specs(),
            *map(dagster_asset, declared(AssetDeclaration)),
            publishing_asset(),
            *declared(dg.AssetsDefinition),
        ],
        jobs=[EVALUATION],
        resources={
            "project": resource,
            "cluster": ClusterResource(scheduler=scheduler),
            "build": build_resource,
            **create_resources(),
        },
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
