"""The Dagster definitions of a project. The command line, the UI and the tests all come here."""

import os
from pathlib import Path

import dagster as dg

from assets.building.dagster_assets import as_asset, build_resource, file_specs
from assets.building.declaration import AssetDeclaration, declared
from assets.publishing import publishing_asset
from mtassay.core.output_folder import OutputFolder
from pipelines import watching
from pipelines.jobs import EVALUATION
from resources.cluster import ClusterResource
from resources.project import ProjectResource
from resources.versioned import tools


def build_definitions(
    project: Path, out: Path | None = None, scheduler: str | None = None
) -> dg.Definitions:
    folder = project.absolute()
    place = ProjectResource(folder=str(folder), out=str(OutputFolder.of(folder, out).folder))
    evaluating = dg.Definitions(
        assets=[
            *file_specs(),
            *map(as_asset, declared(AssetDeclaration)),
            publishing_asset(),
            *declared(dg.AssetsDefinition),
        ],
        jobs=[EVALUATION],
        resources={
            "project": place,
            "cluster": ClusterResource(scheduler=scheduler),
            "build": build_resource,
            **{name: tool() for name, tool in tools().items()},
        },
        executor=dg.in_process_executor,
    )
    return dg.Definitions.merge(evaluating, watching.definitions(place))


@dg.definitions
def from_environment() -> dg.Definitions:
    """The code location: MTASSAY_PROJECT, MTASSAY_OUT and MTASSAY_SCHEDULER say what to work on."""
    out = os.environ.get("MTASSAY_OUT")
    return build_definitions(
        Path(os.environ.get("MTASSAY_PROJECT", ".")),
        Path(out) if out else None,
        os.environ.get("MTASSAY_SCHEDULER") or None,
    )
