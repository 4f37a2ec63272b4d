"""Small transformers, pre-trained on priors whose PPD can be computed (sections 2.3 and 4)."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pfnviz.errors import one_of
from pfnviz.networks.checkpoint import BUNDLED, Checkpoint, shipped
from pfnviz.predictors.pfn import Pfn
from pfnviz.priors import prior_title
from pfnviz.specs import AS_TEXT

SMALL_PRIORS = ("gp", "histogram", "logistic")
REAL_PRIOR = "gp(noise=0.3)"  # the one prior with real responses that has a small network, and only a standard one
VARIANTS = {"standard": "Small", "short": "Short-data", "narrow": "Narrow"}  # with the first words of their titles


def small_path(prior: str, variant: str) -> Path:
    """Where the package keeps that network's checkpoint."""
    name = "real" if prior == REAL_PRIOR else prior
    return BUNDLED.with_name("small") / f"{name}-{variant}.safetensors"


@dataclass(frozen=True)
class SmallPfn(Pfn):
    """A `Pfn` for one feature, pre-trained to approximate the PPD of `prior` (section 4).

    The `short` variant saw smaller data sets, and the `narrow` one has fewer weights.
    """

    checkpoint: None = field(default=None, init=False)
    prior: str = field(default="gp", metadata=AS_TEXT)
    variant: str = "standard"

    stored_name = "predictors.small_pfn.SmallPfn"

    @cached_property
    def weights(self) -> Checkpoint:
        prior = one_of("prior", self.prior, (*SMALL_PRIORS, REAL_PRIOR))
        variant = one_of("variant", self.variant, ["standard"] if prior == REAL_PRIOR else VARIANTS)
        return shipped(small_path(prior, variant))

    @property
    def title(self) -> str:
        return f"{VARIANTS[self.variant]} network, {prior_title(self.prior).removeprefix('the ')}"

    @property
    def phrase(self) -> str:
        return f"the {VARIANTS[self.variant].lower()} network for {prior_title(self.prior)}"
