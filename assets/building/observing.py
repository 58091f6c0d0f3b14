"""Gives Dagster the data version of each source, from which it marks assets as out of date."""

from collections.abc import Iterable, Iterator
from itertools import islice

import dagster as dg

from assets.building.declaration import all_sources
from assets.building.sources import Source
from assets.building.specs import source_specs
from mtassay.core.errors import InputError
from mtassay.core.fingerprint import fingerprint
from mtassay.project.project import Project
from resources.project import ProjectResource

DATA_VERSION_TAG = "dagster/data_version"
_MAX_FILES_SHOWN = 200


def version_tags(version: str) -> dict[str, str]:
    return {DATA_VERSION_TAG: version, "dagster/data_version_is_user_provided": "true"}


def observation(source: Source, project: Project | InputError) -> dg.AssetObservation:
    """`project` is an error if it cannot be opened. No result is then up to date."""
    metadata: dict[str, dg.MetadataValue]
    if isinstance(project, InputError):
        state: object = str(project)
        metadata = {"fault": dg.MetadataValue.text(str(project))}
    else:
        state, paths = source.state(project), list(dict.fromkeys(source.files(project)))
        folder = project.folder
        names = (str(p.relative_to(folder) if p.is_relative_to(folder) else p) for p in paths)
        rows = [dg.TableRecord({"path": name}) for name in islice(names, _MAX_FILES_SHOWN)]
        metadata = {"file count": dg.MetadataValue.int(len(paths))}
        metadata |= {"files": dg.MetadataValue.table(rows)} if rows else {}
    tags = version_tags(fingerprint(state))
    return dg.AssetObservation(source.name, metadata=metadata, tags=tags)


def observations(project: Project | InputError) -> list[dg.AssetObservation]:
    return [observation(source, project) for source in all_sources()]


def try_to_read(project: ProjectResource) -> Project | InputError:
    try:
        return project.read()
    except InputError as error:
        return error


def changed(
    instance: dg.DagsterInstance, found: Iterable[dg.AssetObservation]
) -> Iterator[dg.AssetObservation]:
    """The observations whose data version is not the last that Dagster has."""
    for now in found:
        last = instance.fetch_observations(now.asset_key, limit=1).records
        before = last[0].asset_observation if last else None
        if before is None or before.tags.get(DATA_VERSION_TAG) != now.tags[DATA_VERSION_TAG]:
            yield now


def observable_sources() -> dg.AssetsDefinition:
    @dg.multi_observable_source_asset(specs=source_specs(), can_subset=True)
    def observe(
        context: dg.AssetExecutionContext, project: ProjectResource
    ) -> Iterator[dg.ObserveResult]:
        """Hash the files, settings, models and dictionaries."""
        for found in observations(try_to_read(project)):
            if found.asset_key in context.selected_asset_keys:
                version = dg.DataVersion(found.tags[DATA_VERSION_TAG])
                yield dg.ObserveResult(found.asset_key, found.metadata, data_version=version)

    return observe
