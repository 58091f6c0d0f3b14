"""Declaring an asset: a function whose parameters name what it reads."""

import inspect
import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path

import assets
from mtassay.core.corpus import Corpus, Role, System
from mtassay.core.errors import NotComputable
from warehouse.schema import Rows, Table


class Scope(Enum):
    """What an asset's function is called for, each time on its own and with its own cache entry."""

    SYSTEM = auto()
    CORPUS = auto()
    CORPUS_AND_GROUP = auto()
    PROJECT = auto()


@dataclass(frozen=True)
class CheckFailure:
    """A warning under one of the asset's declared checks."""

    check: str
    message: str


type Results = Iterable[Rows | CheckFailure | NotComputable]


@dataclass(frozen=True)
class Files:
    """A kind of file in a corpus folder: where lineage starts."""

    name: str
    description: str
    paths: Callable[[Corpus, System | None], Sequence[Path | None]]


SOURCE_FILES = Files(
    "source_files",
    "Each corpus's source.txt and docs.txt, or the articles in source/.",
    lambda corpus, _: [corpus.source, corpus.docs],
)
TRANSLATION_FILES = Files(
    "translation_files",
    "The files in each corpus's references/, engines/ and post_edits/.",
    lambda corpus, system: [text.path for text in ([system] if system else corpus.systems)],
)
REFERENCE_FILES = Files(
    "reference_files",
    "The files in each corpus's references/.",
    lambda corpus, _: [reference.path for reference in corpus.with_role("reference")],
)
JUDGEMENT_FILES = Files(
    "judgement_files",
    "Each corpus's judgements.csv and errors.csv.",
    lambda corpus, _: [corpus.judgements, corpus.errors],
)
LINK_FILES = Files(
    "link_files",
    "Each corpus's links.csv, with corrections to the alignment.",
    lambda corpus, _: [corpus.links],
)


@dataclass(frozen=True, eq=False)
class AssetDeclaration:
    function: Callable[..., object]
    tables: tuple[Table, ...]
    scope: Scope
    roles: tuple[Role, ...]
    files: tuple[Files, ...]
    checks: Mapping[str, str]
    severe: bool

    @property
    def name(self) -> str:
        return self.tables[0].name

    @cached_property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function, eval_str=True).parameters


def table_asset(
    *tables: Table,
    scope: Scope = Scope.CORPUS,
    roles: tuple[Role, ...] = ("reference", "engine", "post_edit"),
    files: tuple[Files, ...] = (),
    checks: Mapping[str, str] | None = None,
    severe: bool = False,
) -> Callable[[Callable[..., object]], AssetDeclaration]:
    """Make a function the asset of some tables. It returns a frame, or yields `Results`.

    `roles` says which systems it is called for, in the scope of a system; `files`, which of the
    user's files it reads itself; `checks` describes, by name, each check that may fail,
    which is a warning in Dagster unless the checks are `severe`.
    """
    return lambda function: AssetDeclaration(
        function, tables, scope, roles, files, checks or {}, severe
    )


@cache
def declared(kind: type) -> tuple:
    """Everything of one kind that the modules of `assets` define."""
    names = [found.name for found in pkgutil.iter_modules(assets.__path__) if not found.ispkg]
    modules = [import_module(f"{assets.__name__}.{name}") for name in names]
    values = (value for module in modules for value in vars(module).values())
    return tuple({id(value): value for value in values if isinstance(value, kind)}.values())


@cache
def recipes_by_table() -> dict[str, AssetDeclaration]:
    return {table.name: recipe for recipe in declared(AssetDeclaration) for table in recipe.tables}
