"""A user's `pfnviz.Transformer` in training."""

from pathlib import Path

import torch
from torch import Tensor, nn

from pfnviz.errors import InputError
from pfnviz.networks.alterable import Transformer
from pfnviz.networks.settings import RealArchitecture
from pfnviz.pretraining.module_training import ModuleTraining
from pfnviz.pretraining.objective import Batch, log_loss
from pfnviz.pretraining.recipe import Recipe
from pfnviz.pretraining.training import Training
from pfnviz.priors.base import Prior


class TransformerTraining(ModuleTraining):
    """It is trained in place like any module, but with the first weights and the optimizers of our own network.

    So with plain scores it ends with the very weights that our own network gets from the same recipe.
    """

    def __init__(self, recipe: Recipe, prior: Prior, module: Transformer, device: str = "cpu") -> None:
        _suit_to_responses(module, recipe)
        super().__init__(recipe, prior, module, device)
        module.reseed(recipe.seed)
        # A function of the scores has been checked to draw no random numbers. A module may, for dropout.
        self.is_thread_safe = type(module) is Transformer and not isinstance(module.scores, nn.Module)

    def _new_optimizers(self) -> list[torch.optim.Optimizer]:
        if all(parameter.requires_grad for parameter in self.network.blocks.parameters()):
            return Training._new_optimizers(self)
        return super()._new_optimizers()

    def _loss(self, batch: Batch, step: int, index: int) -> Tensor:
        return log_loss(self.network, batch) if self.is_thread_safe else super()._loss(batch, step, index)

    def write_checkpoint(self, path: Path, workers: int) -> None:
        self.network.write_weights(path, self.record(workers))


def _suit_to_responses(module: Transformer, recipe: Recipe) -> None:
    """An untouched module takes on the prior's real responses. Any other must be for the prior's kind already."""
    wanted = recipe.architecture
    if isinstance(wanted, RealArchitecture) and module.is_untouched:
        module.start_on_real_responses(wanted.centre, wanted.spread)
    if module.is_real != isinstance(wanted, RealArchitecture):
        own, other = ("real responses", "labels") if module.is_real else ("labels", "real responses")
        raise InputError(
            f"This Transformer has been trained, loaded or edited as a network for {own}, and the prior "
            f"{recipe.prior} has {other}. Build a new pfnviz.Transformer for that prior."
        )
