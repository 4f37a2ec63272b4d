"""The value of a setting that holds several predictors, families or truths, each under a name."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol, TypeVar


class _Titled(Protocol):
    @property
    def title(self) -> str: ...


Item = TypeVar("Item")
TitledItem = TypeVar("TitledItem", bound=_Titled)


@dataclass(frozen=True)
class ByName(Mapping[str, Item]):
    """Items in the user's order, by the names that tables give them."""

    pairs: tuple[tuple[str, Item], ...]

    def __getitem__(self, name: str) -> Item:
        return dict(self.pairs)[name]

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self.pairs)

    def __len__(self) -> int:
        return len(self.pairs)


@dataclass(frozen=True)
class Named(ByName[TitledItem]):
    """The same for items that have titles of their own."""

    named_by_user: bool

    def title(self, name: str) -> str:
        """For legends: the name that the user chose, or else the item's own title.

        Those that share a title keep their names, so that they can be told apart.
        """
        own_title = self[name].title
        titles = [item.title for item in self.values()]
        if self.named_by_user or titles.count(own_title) > 1:
            return name
        return own_title
