"""A claim of the sources, with its experiment and its page."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode, urlsplit

from pfnviz.engine.keys import key
from pfnviz.engine.work import Done, Plan
from pfnviz.stats.verdicts import Judgement
from pfnviz.studies.base import Study


@dataclass(frozen=True, kw_only=True)
class Claim:
    """A statement of the paper or the post, and the means to test it."""

    name: str
    predicts: str  # the statement, in one sentence
    study: Study  # the experiment
    judge: Callable[[Any], Judgement]  # it takes that study's kind of result
    link: str  # the address of a page that shows the experiment

    @property
    def page(self) -> str:
        """The page that the link opens, such as "figure-1"."""
        return urlsplit(self.link).path.strip("/")

    @property
    def link_with_verdict(self) -> str:
        """The link, with the parameter that makes its page judge this claim."""
        return f"{self.link}&{urlencode({'claim': self.name})}"

    def is_part_of(self, plan: Plan) -> bool:
        """Whether `plan` holds every task of the experiment, each with the same number of data sets."""
        return _labels(self.study.plan()).keys() <= _labels(plan).keys()

    def judge_from(self, plan: Plan, done: Done) -> Judgement:
        """Judge the claim from the finished work of a `plan` that the experiment is part of."""
        labels = _labels(plan)
        own_done = {label: done[labels[key(work.task), work.count]] for label, work in self.study.plan().items()}
        return self.judge(self.study.summarize(own_done))


def _labels(plan: Plan) -> dict[tuple[str | None, int], Hashable]:
    """The labels of a plan, by their task's store key and their number of data sets."""
    return {(key(work.task), work.count): label for label, work in plan.items()}


def link(page: str, *, seed: int, **parameters: object) -> str:
    """Return the address of `page` with this seed and these settings."""
    query = urlencode(parameters | {"seed": seed})
    return f"/{page}?{query}"
