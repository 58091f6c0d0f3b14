"""The code version of a function: a hash of the definitions that it can reach, and of no others.

Names are followed through the source, without importing it, into our packages and metric plug-ins.
A class counts whole. Comments, docstrings and layout do not count; other libraries count by their
version. Two things that are not names are followed too:

- a string "package.module:name", or an f-string that starts with "package.";
- `__file__` and `__package__`, which bring in the data files under the module's folder.
"""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache
from hashlib import sha256
from importlib.util import resolve_name
from pathlib import Path

import msgspec

from mtassay.core.files import digest
from mtassay.core.fingerprint import fingerprint
from mtassay.core.installation import files_under, library_versions, own_packages, plug_ins
from mtassay.core.user_cache import cached_bytes

_OBJECT_PATH = re.compile(r"\w+(\.\w+)*:\w+|(\w+\.){2,}")
_DATA_FILES = {"__file__", "__package__"}
_FINDS_PLUG_INS = "importlib.metadata.entry_points"
# The name under which a module's statements that define nothing are kept.
_STATEMENTS = ""


class _Definition(msgspec.Struct):
    """A name at a module's top level."""

    digest: str = ""
    # The full dotted names that it mentions.
    uses: list[str] = []


def code_version(*roots: Callable[..., object], skip: Collection[str] = ()) -> str:
    """Hash these functions or classes with all they reach, but not the dotted names in `skip`."""
    pending = [f"{root.__module__}.{root.__qualname__}" for root in roots]
    # A function from elsewhere, such as a plug-in's kernel, is followed through its own package.
    packages = frozenset({*own_packages(), *(name.partition(".")[0] for name in pending)})
    seen, digests = set(pending), set()
    skipped = tuple(f"{name}." for name in (*skip, __name__))
    while pending:
        if not f"{(name := pending.pop())}.".startswith(skipped):
            own, uses = _look_up(name, packages)
            digests.update(own)
            pending += uses - seen
            seen |= uses
    return fingerprint(sorted(digests))


@cache
def _look_up(dotted: str, packages: frozenset[str]) -> tuple[list[str], set[str]]:
    """The hashes that a dotted name adds, and the names that it uses."""
    module, *rest = dotted.split(".")
    if dotted == _FINDS_PLUG_INS:
        return [], {target.replace(":", ".") for target in plug_ins()}
    if module not in packages or not (path := _source_file(module)):
        return library_versions(module), set()
    while rest and (inner := _source_file(f"{module}.{rest[0]}")):
        module, path, rest = f"{module}.{rest[0]}", inner, rest[1:]
    if rest == ["*"]:
        modules = [file.stem for file in path.parent.glob("*.py")]
        return [], {f"{module}.{name}" for name in modules}
    if rest and rest[0] in _DATA_FILES:
        data = [file for file in files_under(path.parent) if file.suffix != ".py"]
        return list(map(digest, data)), set()
    definitions = _definitions(module, path)
    names = definitions.keys() & {rest[0], _STATEMENTS} if rest else definitions.keys()
    own = [f"{module}.{name} {definitions[name].digest}" for name in names]
    return own, {use for name in names for use in definitions[name].uses}


@cache
def _source_file(module: str) -> Path | None:
    parent, _, name = module.rpartition(".")
    if not parent:
        loaded = getattr(sys.modules.get(name), "__file__", None)
        return own_packages().get(name) or (Path(loaded) if loaded else None)
    package = _source_file(parent)
    if package is None or package.name != "__init__.py":
        return None
    files = package.with_name(name) / "__init__.py", package.with_name(f"{name}.py")
    # Listed, because a file system that ignores case would take a class for its module.
    listed = {name, f"{name}.py"} & _entries(package.parent)
    return next((file for file in files if listed and file.is_file()), None)


@cache
def _entries(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir()}


@cache
def _definitions(module: str, path: Path) -> dict[str, _Definition]:
    """Cached on disk, as parsing all modules takes seconds."""
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    name = f"code/{fingerprint(module, path, Path(__file__), sys.version)}"
    packed = cached_bytes(name, lambda: msgspec.msgpack.encode(_parse(path, module, package)))
    return msgspec.msgpack.decode(packed, type=dict[str, _Definition])


def _parse(path: Path, module: str, package: str) -> dict[str, _Definition]:
    # This level of optimisation drops docstrings.
    tree = ast.parse(path.read_bytes(), optimize=2)
    definitions: dict[str, _Definition] = defaultdict(_Definition)
    for name, target in _imports(tree, package):
        definitions[name].uses.append(target)
    statements = [s for s in tree.body if not isinstance(s, ast.Import | ast.ImportFrom)]
    meanings = {name: list(definition.uses) for name, definition in definitions.items()}
    for name in {*_DATA_FILES, *(name for s in statements for name in _defined_names(s))}:
        meanings.setdefault(name, []).append(f"{module}.{name}")
    for statement in statements:
        uses = set(_uses(statement, meanings))
        for name in _defined_names(statement) or [_STATEMENTS]:
            known = definitions[name]
            known.digest = sha256((known.digest + ast.dump(statement)).encode()).hexdigest()
            known.uses += uses
    return definitions


def _imports(tree: ast.Module, package: str) -> Iterator[tuple[str, str]]:
    """Each imported name with what it stands for, wherever in the module it is imported."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                if alias.name == "*":
                    yield _STATEMENTS, origin
                else:
                    yield alias.asname or alias.name, f"{origin}.{alias.name}"


def _defined_names(node: ast.AST) -> list[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Name(id=name, ctx=ast.Store()):
            return [name]
        case ast.Expr() | ast.comprehension():
            return []
    return [name for child in ast.iter_child_nodes(node) for name in _defined_names(child)]


def _uses(node: ast.AST, meanings: dict[str, list[str]], attributes: str = "") -> Iterator[str]:
    match node:
        case ast.Name(id=name):
            yield from (meaning + attributes for meaning in meanings.get(name, ()))
        case ast.Attribute(value=owner, attr=name):
            yield from _uses(owner, meanings, f".{name}{attributes}")
        case ast.Constant(value=str(text)) if _OBJECT_PATH.fullmatch(text):
            yield f"{text}*" if text.endswith(".") else text.replace(":", ".")
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _uses(child, meanings)
