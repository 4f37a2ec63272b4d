"""Specs such as `localized(pfn, k=paper)`: short texts that name predictors, truths and priors.

A spec is parsed, never evaluated. It holds registered names, numbers, bare words, quoted text and
lists of numbers. The things that it names are dataclasses, and its arguments are their fields.
"""

import ast
import gc
import inspect
import re
import threading
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, Field, dataclass, fields, is_dataclass
from importlib import import_module
from typing import Any, Generic, TypeVar

from pfnviz.errors import InputError

T = TypeVar("T")
_MAX_LENGTH = 500  # characters
_MAX_DEPTH = 8  # specs inside one another; `localized(pfn)` is two deep
# A release such as v2.5 is a bare word in a spec but not in Python, so it is quoted before parsing.
_RELEASE = re.compile(r"(?<=[(=])\s*(v\d+\.\d+)(?=\s*[,)])")

# A field's metadata can say how its argument is read.
NESTED = {"nested": True}  # The argument is a spec of the same kind. For another kind, write {"registry": ...}.
LOCAL = {"local": True}  # The argument names a file, so a browser may not set it.
AS_TEXT = {"as text": True}  # The argument is a word or a spec, such as gp(noise=0.3), and is kept as its text.


class _GarbagePause:
    """A context in which no garbage is collected. Several threads may be inside it at once, and none waits.

    Before Python 3.11.8 and 3.12.2, `ast.parse` counts its depth in a variable that all threads share, and raises
    `SystemError` if another thread parses meanwhile. Only a collection lets another thread run during that count.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._inside = 0
        self._was_collecting = False

    def __enter__(self) -> None:
        with self._lock:
            self._inside += 1
            if self._inside == 1:
                self._was_collecting = gc.isenabled()
                gc.disable()

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if self._inside == 0 and self._was_collecting:
                gc.enable()


SAFE_PARSING = _GarbagePause()  # Surround with it whatever calls `ast.parse`, as `np.load` does for each array.


@dataclass(frozen=True)
class Registry(Generic[T]):
    """The names that specs of one kind may use. A name's module is imported when it is first needed."""

    kind: str  # the word used in messages, such as "truth"
    example: str  # a valid spec, shown when one cannot be parsed
    entries: dict[str, str]  # each name with its "module:Class"

    def load(self, name: str) -> type[T]:
        """Return the class that is registered as `name`. Hyphens count as underscores."""
        entry = self.entries.get(str(name).replace("-", "_"))
        if not entry:
            raise InputError(f"There is no {self.kind} named {name!r}. Choose from: {', '.join(self.entries)}.")
        module, attribute = entry.split(":")
        return getattr(import_module(module), attribute)

    def name(self, item: object) -> str | None:
        """Return the name under which the class of `item` is registered, or None if there is none."""
        path = f"{type(item).__module__}:{type(item).__name__}"
        for name, entry in self.entries.items():
            if entry == path:
                return name
        return None

    def create(self, name: str, /, *args: Any, **settings: Any) -> T:
        """Call the class that is registered as `name`. Arguments that it does not take raise `InputError`."""
        cls = self.load(name)
        signature = inspect.signature(cls)
        try:
            signature.bind(*args, **settings)
        except TypeError as error:
            takes = ", ".join(signature.parameters) or "no arguments"
            raise InputError(f"{name}: {error}. It takes {takes}.") from None
        return cls(*args, **settings)

    def build(self, spec: str, *, trusted: bool = True, objects: Mapping[str, Any] | None = None) -> T:
        """Return the object that `spec` names. A spec from a browser is not `trusted` to name files.

        `objects` are ready ones, by the names under which the spec holds them.
        """
        if len(spec) > _MAX_LENGTH:
            raise InputError(f"A {self.kind} spec may have {_MAX_LENGTH} characters; this one has {len(spec):,}.")
        source = _RELEASE.sub(r"'\1'", spec.strip())
        try:
            with SAFE_PARSING:
                expression = ast.parse(source, mode="eval").body
            return self._build(expression, trusted, objects or {}, depth=1)
        except (SyntaxError, UnicodeError, RecursionError, MemoryError):
            raise InputError(f"{spec!r} is not a {self.kind} spec. Write one like {self.example}.") from None

    def spec(self, item: Any) -> str:
        """Return the shortest spec that builds `item`. An object that is not registered gives its `str`."""
        name = self.name(item)
        if name is None or not is_dataclass(item):
            return str(item)
        arguments = []
        nested_first = sorted(fields(item), key=lambda field: field.metadata != NESTED)
        for field in nested_first:
            value = getattr(item, field.name)
            registry = self._registry_of(field.metadata)
            if registry is not None:
                arguments.append(registry.spec(value))
            elif _is_written(field, value):
                arguments.append(f"{field.name}={value if field.metadata == AS_TEXT else _write_literal(value)}")
        if not arguments:
            return name
        return f"{name}({', '.join(arguments)})"

    def _build(self, node: ast.expr, trusted: bool, objects: Mapping[str, Any], depth: int) -> T:
        """Build the object for a parsed `name` or `name(arguments)`. Any other expression raises `SyntaxError`."""
        if depth > _MAX_DEPTH:
            raise InputError(f"A {self.kind} spec may be nested {_MAX_DEPTH} deep; this one is deeper.")
        if isinstance(node, ast.Name) and node.id in objects:
            return objects[node.id]
        call = node if isinstance(node, ast.Call) else ast.Call(func=node, args=[], keywords=[])
        if not isinstance(call.func, ast.Name):
            raise SyntaxError
        name = call.func.id
        cls: Any = self.load(name)
        metadata_of = {field.name: field.metadata for field in fields(cls)}

        settings: dict[str, object] = {}
        for key, value in _named_arguments(name, call, fields(cls)):
            if key in settings:
                raise InputError(f"{name}: {key} is given twice.")
            metadata: Mapping[str, Any] = metadata_of.get(key, {})
            if metadata == LOCAL and not trusted:
                raise InputError(f"{name}: {key} names a file, so it can be set only in Python or a command.")
            registry = self._registry_of(metadata)
            if metadata == AS_TEXT and isinstance(value, ast.Call):
                settings[key] = ast.unparse(value)
            elif registry is None:
                settings[key] = _read_literal(value)
            else:
                settings[key] = registry._build(value, trusted, objects if registry is self else {}, depth + 1)
        return self.create(name, **settings)

    def _registry_of(self, metadata: Mapping[str, Any]) -> "Registry[Any] | None":
        """Return the registry that reads a field's argument, or None if the argument is not itself a spec."""
        if metadata == NESTED:
            return self
        return metadata.get("registry")


def split(text: str) -> list[str]:
    """Cut a list of specs or numbers at the commas that are outside brackets."""
    items = [""]
    depth = 0
    for character in text:
        if character in "([":
            depth += 1
        elif character in ")]":
            depth -= 1

        if character == "," and depth == 0:
            items.append("")
        else:
            items[-1] += character
    return [item.strip() for item in items if item.strip()]


def _named_arguments(name: str, call: ast.Call, known: tuple[Field[Any], ...]) -> Iterator[tuple[str, ast.expr]]:
    """Yield each argument of `call` with its name. Unnamed arguments take the names of the `known` fields."""
    positional = [field.name for field in known if field.init and not field.kw_only]
    if call.args and not known:
        raise InputError(f"{name} takes no arguments.")
    if len(call.args) > len(positional):
        names = ", ".join(field.name for field in known)
        raise InputError(f"{name} has too many unnamed arguments. Name them: {names}.")
    yield from zip(positional, call.args, strict=False)
    for keyword in call.keywords:
        if keyword.arg is None:  # The call unpacks a mapping with **.
            raise SyntaxError
        yield keyword.arg, keyword.value


def _is_written(field: Field[Any], value: object) -> bool:
    """A spec leaves out the arguments that have their default values, but it always states the dimension."""
    return field.default is MISSING or value != field.default or field.name == "d"


def _read_literal(node: ast.expr) -> object:
    """Return the value of a bare word, a number, a quoted text or a list. A list becomes a tuple."""
    match node:
        case ast.Name(id=word):
            return word
        case ast.Constant(value=int() | float() | str() as value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as value)):
            return -value
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return tuple(_read_literal(item) for item in items)
    raise SyntaxError


def _write_literal(value: object) -> str:
    """Return the text that `_read_literal` reads as `value`."""
    if isinstance(value, tuple):
        items = ", ".join(_write_literal(item) for item in value)
        return f"[{items}]"
    if isinstance(value, str):
        return value if value.isidentifier() else repr(value)
    return str(value).removesuffix(".0")
