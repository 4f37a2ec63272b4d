"""A user's torch module in training."""

import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from pfnviz.engine.keys import key
from pfnviz.engine.seeds import child_seed
from pfnviz.errors import InputError
from pfnviz.networks import alterable, contract, outlines, own_module, trials
from pfnviz.networks.settings import RealArchitecture
from pfnviz.networks.trials import Trial
from pfnviz.pretraining import memory
from pfnviz.pretraining.measurement import Measurement
from pfnviz.pretraining.objective import Batch, loss_of
from pfnviz.pretraining.recipe import Recipe
from pfnviz.pretraining.resume_file import State
from pfnviz.pretraining.training import Training
from pfnviz.priors.base import Prior


class ModuleTraining(Training):
    """A user's module in training, in place. Of the recipe's architecture, only `features` counts.

    Its batches must not run in threads, as it may use the global generators, for dropout say.
    """

    is_thread_safe = False

    def __init__(self, recipe: Recipe, prior: Prior, module: nn.Module, device: str = "cpu") -> None:
        self._module = own_module.as_module(module)
        self._structure = _structure(self._module)  # now, as a pass may leave numbers on the module
        self._trial_shape = (min(trials.ROWS, recipe.max_size), recipe.architecture.features)
        contract.check(self._module, [self._trial_shape], is_real=prior.response_noise is not None)
        super().__init__(recipe, prior, device)
        self._first_memory = memory.read(self._module)

    def _new_network(self) -> nn.Module:
        return self._module.train()

    def _new_optimizers(self) -> list[torch.optim.Optimizer]:
        if not self.parameters:
            raise InputError(f"{type(self._module).__name__} has no parameters to train. Use pfnviz.Network(module).")
        return [torch.optim.AdamW(self.parameters, betas=(0.9, 0.98), weight_decay=0.0)]

    def _loss(self, batch: Batch, step: int, index: int) -> Tensor:
        with trials.seeded(self._module, child_seed(self.recipe.seed, "module", step, index)):
            output = self._output(self._module, batch)
        if not output.requires_grad:
            name = type(self._module).__name__
            raise InputError(f"The output of {name} has no gradient. Compute it from its parameters, with no detach.")
        return loss_of(output, batch)

    def _output(self, module: nn.Module, batch: Batch) -> Tensor:
        """What `loss_of` takes. Bare means get the prior's spread, which makes their log loss a squared error."""
        architecture = self.recipe.architecture
        batch = batch.padded(architecture.features)
        if not isinstance(architecture, RealArchitecture):
            return own_module.logits(module, batch.x, batch.y, batch.query)
        output = own_module.real_output(module, batch.x, batch.y, batch.query)
        if output.ndim == 3:
            return output
        return torch.stack([output, torch.full_like(output, math.log(architecture.spread))], dim=-1)

    def measure(self) -> Measurement:
        with trials.seeded(self._module, 0):
            return super().measure()

    def _predicting(self) -> Callable[[Batch], Tensor]:
        """A copy in evaluation mode predicts, as a pass may leave traces on a module."""
        copy = own_module.frozen_copy(self._module)

        def output_of(batch: Batch) -> Tensor:
            with suppress(InputError):  # a measurement must not end a run whose own batches the module takes
                return self._output(copy, batch)
            missing = torch.full_like(batch.target, torch.nan)
            return missing if batch.noise is None else torch.stack([missing, missing], dim=-1)

        return output_of

    def state(self) -> State:
        """Of the module's memory, only what training has changed belongs to the run. The rest are its settings."""
        return super().state() | {"memory": memory.changes(self._first_memory, memory.read(self._module))}

    def go_to(self, state: State) -> None:
        changed = state.get("memory", {})
        memory.write(self._module, self._first_memory | changed, self.device)
        for name in changed:
            self._first_memory.pop(name, None)  # it stays a change, even if this very module was interrupted
        if "behaviour" in state:
            self._structure = state["behaviour"]["structures"][0]
        super().go_to(state)

    def _marks(self, state: State) -> dict[str, Any]:
        """A pass may change the module's numbers, so both a new module and this very one must be known again."""
        structures = [self._structure, _structure(self._module)]  # as the run began, and as it is now
        behaviour = {"structures": structures, "answers": self._answers(state)}
        return super()._marks(state) | {"own": self._own_parts(state), "behaviour": behaviour}

    def _own_parts(self, state: State) -> list[str | None]:
        shapes = [[name, list(value.shape)] for name, value in state["network"].items()]
        return [*self._prior_parts(), key([self._structure, shapes])]

    def _is_same_run(self, state: State) -> bool:
        """Whether the module has the code and settings of the one in the file, and with its weights, its answers."""
        behaviour = state.get("behaviour", {})
        own = state.get("own", [])
        is_as_it_began = own == self._own_parts(state)
        is_as_it_stopped = own[:-1] == self._prior_parts() and self._structure in behaviour.get("structures", [])
        if not (is_as_it_began or is_as_it_stopped):
            return False
        try:
            answers = self._answers(state)
        except (RuntimeError, AttributeError):  # the weights or the memory do not fit
            return False
        saved = behaviour.get("answers", {}).get(self.device)  # another device draws other random numbers
        if saved is None:
            return True
        found = answers[self.device]
        return saved.keys() == found.keys() and not any(trials.differ(saved[name], found[name]) for name in saved)

    def _answers(self, state: State) -> dict[str, dict[str, Tensor]]:
        """Under the device's name, what a copy with the weights of `state` gives in trial passes, by name."""
        copy = own_module.frozen_copy(self._module)
        memory.write(copy, state.get("memory", {}), self.device)
        copy.load_state_dict(state["network"])
        trial = Trial.draw(*self._trial_shape)
        trained = {name: parameter for name, parameter in copy.named_parameters() if parameter.requires_grad}
        answers = {}
        with suppress(InputError), torch.enable_grad():  # a module need not run on data unlike the prior's
            answers["logits"] = trials.logits(copy, trial).detach()
            logits = trials.logits(copy.train(), trial)
            answers["logits in training"] = logits.detach()
            if logits.requires_grad:
                gradients = torch.autograd.grad(logits.sum(), list(trained.values()), materialize_grads=True)
                norms = [gradient.norm().to(logits) for gradient in gradients]
                answers[f"gradients of {', '.join(trained)}"] = torch.stack(norms)
        return {self.device: answers}

    def write_checkpoint(self, path: Path, workers: int) -> None:
        own_module.save(path, self._module, self.record(workers))


def _structure(module: nn.Module) -> str | None:
    """That of the module, with any plain function of the scores, whose changes need not show in a small trial."""
    functions = [scores for scores, _ in alterable.altered_parts(module) if not isinstance(scores, nn.Module)]
    layers = own_module.structure(module)
    return key([layers, outlines.outline(functions)]) if functions else layers
