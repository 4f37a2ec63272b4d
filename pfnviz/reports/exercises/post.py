"""The exercises on the post, which follows Watanabe's theory."""

from typing import NamedTuple

import numpy as np

from pfnviz.bayes.conjugate import BetaBernoulli
from pfnviz.lessons.address import Address
from pfnviz.reports.exercises.exercise import Question, Why, cell, new_seed, pick

_FEW_DATASETS = 10  # for the page's last figure, about which nothing is asked


class _Coin(NamedTuple):
    family: BetaBernoulli
    description: str  # of the prior and the tosses
    address: Address


def generalization_loss(random: np.random.Generator) -> Question:
    coin = _coin(random, n=pick(random, range(8, 15)))
    return Question(
        title="A Beta posterior",
        text=f"{coin.description} Find the posterior, and the probability m that it gives to a 1 on the next toss. "
        f"The true probability of a 1 is p = {coin.family.p}. What is the generalization loss G?"
        "\n\nG = −p ln m − (1 − p) ln(1 − m)",
        address=coin.address,
        answer=lambda result: cell(result.table, "value", quantity="G"),
        decimals=3,
        is_by_hand=True,
    )


def free_energy(random: np.random.Generator) -> Question:
    coin = _coin(random, n=pick(random, (4, 5, 6)))
    return Question(
        title="The free energy",
        text=f"{coin.description} For each toss, find the probability that the posterior from the earlier tosses gave "
        "to its outcome. The product of these is the marginal likelihood Z. What is the free energy, F = −ln Z?",
        address=coin.address,
        answer=lambda result: cell(result.table, "value", quantity="F"),
        decimals=2,
        is_by_hand=True,
    )


def waic(random: np.random.Generator) -> Question:
    n = pick(random, range(5, 13))
    return Question(
        title="WAIC",
        text=f"A normal mean is learned from {n} rows. Read the training loss T and the functional variance V. What "
        "is WAIC, W = T + V / n?",
        address=Address.of("observables", family="normal_mean", n=n, seed=new_seed(random), datasets=_FEW_DATASETS),
        answer=lambda result: cell(result.table, "value", quantity="W"),
        decimals=3,
        why=Why(
            "Why does the training loss lie below the leave-one-out loss?",
            "The training loss scores each row with a posterior that has already seen that row, and has moved "
            "towards it. The leave-one-out loss scores it with the posterior from the other rows. The term V / n "
            "estimates the gap between the two.",
        ),
    )


def _coin(random: np.random.Generator, n: int) -> _Coin:
    p = pick(random, (0.2, 0.3, 0.4, 0.6, 0.7, 0.8))
    a = pick(random, range(1, 5))
    b = pick(random, range(1, 5))
    seed = new_seed(random)
    family = BetaBernoulli(p, a, b)
    tosses = ", ".join(f"{toss:g}" for toss in family.dataset(seed, 0, n)[:, 0])
    description = f"A coin shows 1 with an unknown probability, whose prior is Beta({a}, {b}). The tosses are {tosses}."
    spec = f"beta_bernoulli(p={p},a={a},b={b})"
    return _Coin(family, description, Address.of("observables", family=spec, n=n, seed=seed, datasets=_FEW_DATASETS))
