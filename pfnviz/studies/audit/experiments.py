"""The labels of an audit's plan."""

from dataclasses import dataclass

# The kinds of experiment. The table of failed fits shows these words.
ERRORS = "errors"  # predictions at the shared test points, for the verdicts on bias and variance
EVERYWHERE = "errors over all x"  # predictions at fresh points, for the levels and the bounds
CHANGES = "changes"  # one row is replaced, for the sensitivity
ORDER = "order"  # the rows are shuffled, for symmetry
FAR_LABELS = "far labels"  # the labels far from the query are reversed, for the reach
REVERSED = "reversed labels"  # as ERRORS, but every label is reversed
LOCALIZED = "localized"  # as ERRORS, but the predictor sees only each test point's neighbours


@dataclass(frozen=True)
class ContractCheck:
    """The check that the audited predictor keeps the contract."""


@dataclass(frozen=True)
class Experiment:
    """One kind of experiment, for one predictor on one truth at one size."""

    predictor_name: str
    truth_name: str
    kind: str
    n: int
