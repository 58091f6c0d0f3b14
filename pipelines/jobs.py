"""The Dagster evaluation job, its run tags, and the adding and deleting of system partitions."""

import dagster as dg

from assets.building.dagster_assets import FIRST_PASS_TAG, SYSTEMS
from assets.building.partition import Partition
from mtassay.project.project import Project

EVALUATION = dg.define_asset_job(
    "evaluation",
    selection=dg.AssetSelection.assets("warehouse").upstream()
    | dg.AssetSelection.assets("warehouse").downstream(),
    description="Bring the warehouse and the report up to date with the project's files.",
)


def update_partitions(instance: dg.DagsterInstance, project: Project) -> list[str]:
    """Give each system of each corpus a partition, and return them in the instance's order."""
    name = SYSTEMS.name or ""
    wanted = [Partition.of(c, system).label for c in project.corpora.values() for system in c.texts]
    instance.add_dynamic_partitions(name, wanted)
    for key in set(instance.get_dynamic_partitions(name)).difference(wanted):
        if key.partition("/")[0] not in project.errors:
            instance.delete_dynamic_partition(name, key)
    return list(instance.get_dynamic_partitions(name))


def evaluation_tags(
    instance: dg.DagsterInstance, project: Project, *, first_pass: bool
) -> dict[str, str]:
    """The tags of one run over every partition. A first pass defers slow models."""
    keys = update_partitions(instance, project)
    tags = {FIRST_PASS_TAG: "true"} if first_pass else {}
    if keys:
        tags["dagster/asset_partition_range_start"] = keys[0]
        tags["dagster/asset_partition_range_end"] = keys[-1]
    return tags
