"""The Dagster job that evaluates a project."""

import dagster as dg

from assets.building.materialising import EVALUATION_JOB

_WAREHOUSE = dg.AssetSelection.assets("warehouse")

EVALUATION = dg.define_asset_job(
    EVALUATION_JOB,
    selection=_WAREHOUSE.upstream() | _WAREHOUSE.downstream(),
    description="Bring the warehouse and the report up to date with the project's files.",
)
