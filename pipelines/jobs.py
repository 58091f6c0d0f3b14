"""The Dagster job that evaluates a project."""

import dagster as dg

_WAREHOUSE = dg.AssetSelection.assets("warehouse")

EVALUATION = dg.define_asset_job(
    "evaluation",
    selection=_WAREHOUSE.upstream() | _WAREHOUSE.downstream(),
    description="Bring the warehouse and the report up to date with the project's files.",
)
