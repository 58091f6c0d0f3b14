"""The base class of resources whose version is hashed into cache keys; finds its subclasses.

They stand for what is installed beside mtassay and affects results: models and dictionaries.
"""

import pkgutil
from abc import abstractmethod
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import ClassVar

import dagster as dg

import resources
from mtassay.core.corpus import Corpus
from mtassay.project.project import Project


class VersionedResource(dg.ConfigurableResource):
    """An asset's parameter with this resource's `name` receives what `provide` returns."""

    name: ClassVar[str]

    @abstractmethod
    def provide(self, project: Project, corpus: Corpus) -> object:
        """Return the library object. Called only when the result is not in the cache."""

    @abstractmethod
    def cache_key(self, project: Project, corpus: Corpus) -> object:
        """Plain values that change whenever the results would. This must be quick."""

    def watched_paths(self, project: Project) -> list[Path]:
        """Files and folders, present or not, whose change means that a run has work to do."""
        return []


@cache
def resource_classes() -> dict[str, type[VersionedResource]]:
    for found in pkgutil.iter_modules(resources.__path__):
        import_module(f"{resources.__name__}.{found.name}")
    return {cls.name: cls for cls in VersionedResource.__subclasses__()}


def create_resources() -> dict[str, VersionedResource]:
    return {name: cls() for name, cls in resource_classes().items()}
