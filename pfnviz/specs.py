"""Specs such as `localized(pfn, k=paper)`: short names for predictors and truths.

A spec is parsed, never evaluated. It holds registered names, numbers, bare words, quoted text and
lists of numbers. The things that it names are dataclasses, and its arguments are their fields.
"""

import ast
import inspect
import re
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields, is_dataclass
from importlib import import_module
from typing import Any, Generic, TypeVar

from pfnviz.errors import InputError

T = TypeVar("T")
_MAX_LENGTH = 500
_RELEASE = re.compile(r"(?<=[(=])\s*(v\d+\.\d+)(?=\s*[,)])")  # v2.5 is a bare word here, though not in Python

NESTED = {"nested": True}  # field metadata: the argument is a spec of the same kind; {"registry": ...} names another
LOCAL = {"local": True}  # field metadata: the argument names a file, so a browser may not set it


@dataclass(frozen=True)
class Registry(Generic[T]):
    """Names, each with the `module:Class` that it stands for. A module loads when first asked for."""

    kind: str
    example: str
    entries: dict[str, str]

    def load(self, name: str) -> type[T]:
        if not (entry := self.entries.get(str(name).replace("-", "_"))):
            raise InputError(f"There is no {self.kind} named {name!r}. Choose from: {', '.join(self.entries)}.")
        module, attribute = entry.split(":")
        return getattr(import_module(module), attribute)

    def name(self, item: object) -> str | None:
        """The name under which the class of `item` is registered."""
        path = f"{type(item).__module__}:{type(item).__name__}"
        return next((name for name, entry in self.entries.items() if entry == path), None)

    def create(self, name: str, /, *args: Any, **settings: Any) -> T:
        cls = self.load(name)
        signature = inspect.signature(cls)
        try:
            signature.bind(*args, **settings)
        except TypeError as error:
            takes = ", ".join(signature.parameters) or "no arguments"
            raise InputError(f"{name}: {error}. It takes {takes}.") from None
        return cls(*args, **settings)

    def build(self, spec: str, *, trusted: bool = True) -> T:
        """The thing that `spec` names. A spec from a browser is not `trusted` to name files."""
        if len(spec) > _MAX_LENGTH:
            raise InputError(f"A {self.kind} spec may have {_MAX_LENGTH} characters; this one has {len(spec):,}.")
        try:
            return self._build(ast.parse(_RELEASE.sub(r"'\1'", spec.strip()), mode="eval").body, trusted)
        except (SyntaxError, UnicodeError, RecursionError, MemoryError):
            raise InputError(f"{spec!r} is not a {self.kind} spec. Write one like {self.example}.") from None

    def _build(self, node: ast.expr, trusted: bool) -> T:
        call = node if isinstance(node, ast.Call) else ast.Call(node, [], [])
        if not isinstance(call.func, ast.Name):
            raise SyntaxError
        name = call.func.id
        cls: Any = self.load(name)
        metadata = {field.name: field.metadata for field in fields(cls)}
        positional = [field.name for field in fields(cls) if field.init and not field.kw_only]
        if len(call.args) > len(positional):
            raise InputError(f"{name} has too many unnamed arguments. Name them: {', '.join(metadata)}.")
        settings: dict[str, object] = {}
        for key, value in [*zip(positional, call.args, strict=False), *((k.arg, k.value) for k in call.keywords)]:
            if key is None:
                raise SyntaxError
            if key in settings:
                raise InputError(f"{name}: {key} is given twice.")
            if metadata.get(key) == LOCAL and not trusted:
                raise InputError(f"{name}: {key} names a file, so it can be set only in Python or a command.")
            inner = self._inner(metadata.get(key, {}))
            settings[key] = inner._build(value, trusted) if inner else _literal(value)
        return self.create(name, **settings)

    def _inner(self, metadata: Mapping[str, Any]) -> "Registry[Any] | None":
        """The registry of a field's argument, if that is itself a spec."""
        return self if metadata == NESTED else metadata.get("registry")

    def spec(self, item: Any) -> str:
        """The shortest spec that builds `item`; for an unregistered object, its `str`."""
        name = self.name(item)
        if name is None or not is_dataclass(item):
            return str(item)
        arguments = []
        for field in sorted(fields(item), key=lambda field: field.metadata != NESTED):
            value = getattr(item, field.name)
            if inner := self._inner(field.metadata):
                arguments.append(inner.spec(value))
            elif field.default is MISSING or value != field.default or field.name == "d":
                arguments.append(f"{field.name}={_write(value)}")
        return f"{name}({', '.join(arguments)})" if arguments else name


def split(text: str) -> list[str]:
    """A list of specs or numbers, cut at the commas that are outside brackets."""
    items, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == "," and not depth:
            items.append("")
        else:
            items[-1] += character
    return [item.strip() for item in items if item.strip()]


def _literal(node: ast.expr) -> object:
    match node:
        case ast.Name(id=word):
            return word
        case ast.Constant(value=int() | float() | str() as value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as value)):
            return -value
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return tuple(map(_literal, items))
    raise SyntaxError


def _write(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_write, value))}]"
    if isinstance(value, str):
        return value if value.isidentifier() else repr(value)
    return str(value).removesuffix(".0")
