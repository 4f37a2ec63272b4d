"""A whole page with all its work done, for those who can wait: tests, the static site and exercises."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pfnviz.engine.executors import HERE, Executor
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.engine.work import Done
from pfnviz.lessons.address import Address
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.outcome import Outcome
from pfnviz.lessons.page import Page, open_page


@dataclass(frozen=True)
class FinishedPage:
    """Each dictionary goes by the number of the experiment."""

    page: Page
    done: dict[int, Done]

    @cached_property
    def results(self) -> dict[int, Any]:
        return {number: setup.study.summarize(self.done[number]) for number, setup in self._setups}

    @cached_property
    def outcomes(self) -> dict[int, Outcome]:
        outcomes = {number: setup.outcome(self.done[number]) for number, setup in self._setups}
        return {number: outcome for number, outcome in outcomes.items() if outcome}

    @property
    def result(self) -> Any:
        """That of the first experiment."""
        return self.results[0]

    @property
    def right_choice(self) -> int | None:
        """That of the lesson's guess on this run. It is None if there is no guess, or the run cannot tell."""
        guess = lesson_of(self.page.address.page).guess
        return guess.right_choice(self.result) if guess else None

    @property
    def _setups(self) -> Any:
        return self.page.settings.setups.items()


def read(address: Address | str, store: Store | None = None, executor: Executor = HERE) -> FinishedPage:
    """Open the page at `address`, such as "/locality?radius=0.7", and compute what the store lacks."""
    page = open_page(Address.parse(address) if isinstance(address, str) else address)
    if page.settings.failures:
        raise next(iter(page.settings.failures.values()))
    store = store or Store.from_environment()
    setups = page.settings.setups
    return FinishedPage(page, {number: Run(setups[number].study.plan(), store).finish(executor) for number in setups})
