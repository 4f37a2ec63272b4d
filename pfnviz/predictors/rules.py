"""Neighbour rules: how many neighbours k to keep among n rows in d dimensions."""

import math
from dataclasses import dataclass
from numbers import Integral

from pfnviz.errors import InputError, real_number

RULES = ("paper", "scaled", "script", "localpfn", "root")
DEFAULT_RULE = "root"  # of localization; chosen on draws from the prior: see docs/remedies.md
DEFAULT_PREFACTOR = 10.0  # of the scaled rule
_RULE_TITLES = {
    "paper": "printed rule",
    "scaled": "scaled rule",
    "script": "script rule",
    "localpfn": "LoCalPFN rule",
    "root": "root rule",
}
_RULE_PHRASES = {
    "paper": "the printed rule",
    "scaled": "the scaled rule",
    "script": "the script's rule",
    "localpfn": "LoCalPFN's rule",
    "root": "the square-root rule",
}


def _ceil(value: float) -> int:
    """The ceiling of a power that may be a rounding error above a whole number, as 32 ** 0.8 is."""
    return math.ceil(value * (1 - 1e-13))


@dataclass(frozen=True, kw_only=True)
class NeighbourRule:
    """The fields `k` and `prefactor`, for predictors that keep a query's nearest rows.

    `k` is a number, or the name of one of these rules:

    paper     min(500, ceil(n^(4/(d+4)))), as printed in section 6.5
    scaled    ceil(prefactor * n^(4/(d+4)))
    script    round(n * min(1, (n/500)^(-d/(d+4)))), from a public port of the paper's script
    localpfn  min(ceil(10 sqrt(n)), 1000)
    root      ceil(min(n/2, 10 sqrt(n))), which leaves rows out in every dimension, and has k → ∞ and k/n → 0
    """

    k: int | str = "paper"
    prefactor: float = DEFAULT_PREFACTOR

    def __post_init__(self) -> None:
        is_count = isinstance(self.k, Integral) and not isinstance(self.k, bool) and int(self.k) >= 1
        is_rule = isinstance(self.k, str) and self.k in RULES
        if not (is_count or is_rule):
            raise InputError(f"k must be a whole number of at least 1, or one of {', '.join(RULES)}; not {self.k!r}.")
        real_number("prefactor", self.prefactor, 0, 1e6, strict=True)
        if self.k != "scaled" and self.prefactor != DEFAULT_PREFACTOR:
            raise InputError(f"A prefactor goes with k=scaled only, not with k={self.k}.")

    @property
    def rule_title(self) -> str:
        """The rule in a few words, for a predictor's title."""
        if self.prefactor != DEFAULT_PREFACTOR:
            return f"scaled rule, prefactor {self.prefactor:g}"
        if isinstance(self.k, str):
            return _RULE_TITLES[self.k]
        return f"k = {self.k:,}"

    @property
    def rule_phrase(self) -> str:
        """The rule in the middle of a sentence, such as "the printed rule" or "the 5 nearest rows"."""
        if self.prefactor != DEFAULT_PREFACTOR:
            return f"the scaled rule with prefactor {self.prefactor:g}"
        if isinstance(self.k, str):
            return _RULE_PHRASES[self.k]
        return "the nearest row" if self.k == 1 else f"the {self.k:,} nearest rows"

    def neighbours(self, n: int, d: int) -> int:
        """k for this size: never more than n, and at least 1 unless n is 0."""
        rate = n ** (4 / (d + 4))
        match self.k:
            case "paper":
                k = min(500, _ceil(rate))
            case "scaled":
                k = _ceil(self.prefactor * rate)
            case "script":
                k = round(500 ** (d / (d + 4)) * rate)
            case "localpfn":
                k = min(_ceil(10 * math.sqrt(n)), 1000)
            case "root":
                k = _ceil(min(n / 2, 10 * math.sqrt(n)))
            case number:
                k = int(number)
        return min(n, k)
