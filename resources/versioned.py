"""Resources for what is installed beside mtassay and decides results: models, dictionaries."""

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
    """An asset that has a parameter of this tool's `name` receives what it provides."""

    name: ClassVar[str]

    @abstractmethod
    def provide(self, project: Project, corpus: Corpus) -> object:
        """The library object. It is asked for only when there is work to do."""

    @abstractmethod
    def cache_key(self, project: Project, corpus: Corpus) -> object:
        """Plain values that change whenever the tool's results would. This must be quick."""

    def watched(self, project: Project) -> list[Path]:
        """Files and folders, present or not, whose change means that a run has work to do."""
        return []


@cache
def tools() -> dict[str, type[VersionedResource]]:
    """Every tool that a module of this package defines."""
    for found in pkgutil.iter_modules(resources.__path__):
        import_module(f"{resources.__name__}.{found.name}")
    return {tool.name: tool for tool in VersionedResource.__subclasses__()}
