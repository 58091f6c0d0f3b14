"""Every declared table and view."""

import pkgutil
from functools import cache
from importlib import import_module

from warehouse import tables as topics
from warehouse.schema import Table, View


@cache
def tables() -> dict[str, Table]:
    return {found.name: found for found in _declarations() if isinstance(found, Table)}


@cache
def views() -> dict[str, View]:
    return {found.name: found for found in _declarations() if isinstance(found, View)}


def _declarations() -> list[object]:
    names = [found.name for found in pkgutil.walk_packages(topics.__path__, f"{topics.__name__}.")]
    modules = [import_module(name) for name in names]
    return [value for module in modules for value in vars(module).values()]
