"""Digests of settings, files and code. Equal fingerprints mean equal results."""

import ast
import hashlib
import importlib.util
import json
import sys
from collections.abc import Iterator
from functools import cache, cached_property
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path

from alstudy.plugins import INSTALLED, split_file

PACKAGE = Path(__file__).parents[1]
PLUMBING = {
    "pydantic",
    "pooch",
    "loky",
    "psutil",
    "threadpoolctl",
    "yaml",
}  # their versions change no result
# Known here because asking which distribution holds a module reads every installed one.
DISTRIBUTIONS = {
    "sklearn": ["scikit-learn", "scipy", "numpy"],
    "skactiveml": ["scikit-activeml", "scikit-learn", "scipy", "numpy"],
    "numba": ["numba", "llvmlite"],
    "PIL": ["pillow"],
}


def digest(*values: object) -> str:
    text = json.dumps(values, sort_keys=True, default=repr)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def content_digest(path: str | Path) -> str:
    """Of a file, or of a folder's names and files."""
    try:
        with open(path, "rb") as file:  # noqa: PTH123 (a Path for each of 12,500 files adds up)
            content = hashlib.sha256()
            while block := file.read(1 << 20):
                content.update(block)
            return content.hexdigest()[:32]
    except IsADirectoryError:
        items = [item for item in Path(path).iterdir() if not item.name.startswith(".")]
        return digest({item.name: content_digest(item) for item in items})


class Code:
    """Some modules or files, and everything that they import.

    Source counts by its syntax tree, so comments, docstrings and layout do not. An installed
    library counts by its version.
    """

    def __init__(self, roots: tuple[str, ...]) -> None:
        self.files: set[Path] = set()
        self.libraries: set[str] = set()
        for root in roots:
            if file := split_file(root):
                self._add_file(Path(file[0]), str(Path(file[0]).parent))
            else:
                self._add_module(root, ".")
        trees = sorted(_parsed(file)[0] for file in self.files)
        self.digest = digest(trees, {name: _versions(name) for name in self.libraries})

    @cached_property
    def users_files(self) -> list[str]:
        return sorted(str(file) for file in self.files if not file.is_relative_to(PACKAGE))

    def _add_file(self, path: Path, folder: str) -> None:
        if path in self.files:
            return
        self.files.add(path)
        for level, name in _parsed(path)[1]:
            if level:
                self._add_below(path.resolve().parents[level - 1], name.split("."), folder)
            else:
                self._add_module(name, folder)

    def _add_module(self, name: str, folder: str) -> None:
        top, *rest = name.split(".")
        if top == "alstudy":
            # The package's own __init__ only forwards names, on demand.
            forwarded = rest[:1] in ([], ["simulate"], ["Run"], ["View"])
            self._add_below(PACKAGE, ["simulation"] if forwarded else rest, folder)
            return
        origin, folders = _find(top, folder)
        if top in PLUMBING or not (origin or folders):
            return
        if (origin or folders[0]).startswith(INSTALLED) or not (origin or ".py").endswith(".py"):
            self.libraries.add(top)
            return
        if origin:
            self._add_file(Path(origin), folder)
        for place in folders:
            self._add_below(Path(place), rest, folder)

    def _add_below(self, place: Path, names: list[str], folder: str) -> None:
        """Follow a dotted name through packages until it names a module, or something in one."""
        for name in filter(None, names):
            place /= name
            for file in (place / "__init__.py", place.with_name(f"{name}.py")):
                if file.is_file():
                    self._add_file(file, folder)


code_from = cache(Code)


@cache
def _find(top: str, folder: str) -> tuple[str | None, list[str]]:
    """A top-level module's file and folders, without importing it; none for Python's own."""
    spec = PathFinder.find_spec(top, [str(Path(folder).resolve()), str(Path.cwd())])
    if top in sys.stdlib_module_names and not (spec and spec.origin):
        return None, []
    if not (spec and spec.origin):
        spec = importlib.util.find_spec(top) or spec
    return (spec.origin, list(spec.submodule_search_locations or [])) if spec else (None, [])


@cache
def _parsed(path: Path) -> tuple[str, list[tuple[int, str]]]:
    """A file's digest, and its imports as (leading dots, dotted name)."""
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):  # whoever imports it reports this
        return content_digest(path), []
    imports = []
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            imports += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imports += [(node.level, f"{node.module or ''}.{alias.name}") for alias in node.names]
    return digest(ast.dump(tree)), imports


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Every statement below `node`. Docstrings are dropped from the tree on the way."""
    for block in ("body", "orelse", "finalbody", "handlers", "cases"):
        statements = getattr(node, block, [])
        statements[:] = [
            statement
            for statement in statements
            if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
        ]
        for statement in statements:
            yield statement
            yield from _statements(statement)


@cache
def _versions(module: str) -> list[str]:
    try:
        return [metadata.version(name) for name in DISTRIBUTIONS.get(module, [module])]
    except metadata.PackageNotFoundError:
        names = metadata.packages_distributions().get(module, [])
        return [metadata.version(name) for name in sorted(set(names))]
