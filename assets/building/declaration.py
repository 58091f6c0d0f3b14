"""The `table_asset` decorator with its scopes and kinds of input file; finds declared assets."""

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
    """How an asset is partitioned. Each partition has its own call and its own cache entry."""

    SYSTEM = auto()
    CORPUS = auto()
    CORPUS_AND_GROUP = auto()
    PROJECT = auto()


@dataclass(frozen=True)
class CheckFailure:
    """A failure of one of the asset's declared checks. It becomes a row of `warnings`."""

    check: str
    message: str


type Results = Iterable[Rows | CheckFailure | NotComputable]


@dataclass(frozen=True)
class Files:
    """A kind of file in a corpus folder. Dagster shows it as a source asset."""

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
    """An asset's function, whose parameter names say what it reads, and `table_asset`'s options."""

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
    """Make a function the asset that fills `tables`. It returns a frame, or yields `Results`.

    `roles` selects the systems that it is called for, in `Scope.SYSTEM`. `files` lists the user's
    files that it opens itself. `checks` maps the name of each check to its description; in Dagster
    a failed check is a warning, or an error if `severe`.
    """
    return lambda function: AssetDeclaration(
        function, tables, scope, roles, files, checks or {}, severe
    )


@cache
def declared(kind: type) -> tuple:
    """Every instance of `kind` that a module of `assets` defines."""
    names = [found.name for found in pkgutil.iter_modules(assets.__path__) if not found.ispkg]
    modules = [import_module(f"{assets.__name__}.{name}") for name in names]
    values = (value for module in modules for value in vars(module).values())
    return tuple({id(value): value for value in values if isinstance(value, kind)}.values())


@cache
def assets_by_table() -> dict[str, AssetDeclaration]:
    return {table.name: asset for asset in declared(AssetDeclaration) for table in asset.tables}
