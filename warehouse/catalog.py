"""Collects every table and view that is declared in `warehouse/tables/`."""

import pkgutil
from collections.abc import Mapping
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


def published_tables() -> list[Table]:
    return [table for table in tables().values() if table.published]


def column_descriptions() -> dict[str, Mapping[str, str]]:
    of_tables = {table.name: table.published_columns for table in published_tables()}
    return of_tables | {view.name: view.columns for view in views().values()}


def _declarations() -> list[object]:
    names = [found.name for found in pkgutil.walk_packages(topics.__path__, f"{topics.__name__}.")]
    modules = [import_module(name) for name in names]
    return [value for module in modules for value in vars(module).values()]
