"""Copies of a `Corpus` and a `System` that refuse the fields which an asset has not declared."""

from collections.abc import Collection, Mapping
from dataclasses import fields
from functools import cache, partial
from typing import Any, NoReturn

from assets.building.sources import SETTINGS, CorpusFiles, file_fields
from mtassay.core.corpus import Corpus, System
from warehouse.tables.texts import SYSTEMS

type Fields = dict[str, Any]


class UndeclaredInput(Exception):
    """A fault in an asset's code: it read something that its parameters do not declare."""


def corpus_fields(corpus: Corpus, declared: Collection[object]) -> Fields:
    """Its name and languages, the declared files, and the systems that those or `SYSTEMS` list."""
    kinds = [kind for kind in declared if isinstance(kind, CorpusFiles)]
    names = ["name", "source_language", "target_language", *(f for k in kinds for f in k.fields)]
    visible = {name: getattr(corpus, name) for name in names}
    roles = {role for kind in kinds for role in kind.roles}
    if roles or SYSTEMS in declared:
        labelled = SYSTEMS in declared or SETTINGS["engines"][0] in declared
        visible["systems"] = [
            _without_path(dict(vars(system)) if labelled else file_fields(system), roles)
            for system in corpus.systems
            if SYSTEMS in declared or system.role in roles
        ]
    return visible


def system_fields(system: System, declared: Collection[object]) -> Fields:
    """Leaves out its age and labels, so that a new version does not invalidate the older ones."""
    roles = {role for kind in declared if isinstance(kind, CorpusFiles) for role in kind.roles}
    names = ("name", "role", "former_name", "path")
    return _without_path({name: getattr(system, name) for name in names}, roles)


def restricted(kind: type, visible: Mapping[str, Any]) -> object:
    item = object.__new__(_refusing(kind, frozenset(visible)))
    vars(item).update(visible)
    if "systems" in visible:
        vars(item)["systems"] = tuple(restricted(System, own) for own in visible["systems"])
    return item


def _without_path(system: Fields, declared_roles: Collection[str]) -> Fields:
    if system["role"] not in declared_roles:
        del system["path"]
    return system


@cache
def _refusing(kind: type, visible: frozenset[str]) -> Any:
    def refuse(name: str, _: object) -> NoReturn:
        raise UndeclaredInput(f"The asset reads {kind.__name__}.{name}, but does not declare it.")

    hidden = {f.name: property(partial(refuse, f.name)) for f in fields(kind)}
    identity = {name: getattr(object, name) for name in ("__eq__", "__hash__", "__repr__")}
    return type(kind.__name__, (kind,), identity | {n: hidden[n] for n in hidden.keys() - visible})
