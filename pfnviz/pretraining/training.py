"""A network in training, which maximizes objective (4) of section 2.3 by stochastic gradients.

Each step draws from its own random stream, so a resumed run equals an unbroken one.
"""

import time
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from pfnviz.engine.keys import key
from pfnviz.engine.seeds import stream
from pfnviz.errors import InputError, whole_number
from pfnviz.networks import checkpoint
from pfnviz.networks.growth import grow
from pfnviz.networks.transformer import Transformer
from pfnviz.pretraining import divergence, resume_file
from pfnviz.pretraining.held_out import HeldOut
from pfnviz.pretraining.measurement import Measurement
from pfnviz.pretraining.muon import Muon
from pfnviz.pretraining.objective import Batch, draw_batch, draw_neighbourhoods, log_loss
from pfnviz.pretraining.recipe import Recipe
from pfnviz.pretraining.resume_file import State
from pfnviz.priors import as_prior
from pfnviz.priors.base import Prior

_MAX_GRADIENT_NORM = 1.0


@dataclass
class Progress:
    """How far a run has come."""

    step: int = 0  # the number of steps taken
    datasets: int = 0  # the number of data sets seen
    seconds: float = 0.0
    loss: float = 0.0  # the mean over the steps since the last save


@dataclass(frozen=True)
class _BatchGradient:
    """One batch's share of a step."""

    gradients: tuple[Tensor, ...]  # one for each of the network's parameters
    loss: float
    datasets: int


class Training:
    """Our network in training, with its optimizers and its progress. `prior` stands in for the recipe's spec."""

    is_thread_safe = True  # whether the batches of a step may run at once

    def __init__(self, recipe: Recipe, prior: Prior | None = None, device: str = "cpu") -> None:
        self.recipe = recipe
        self.prior = prior or as_prior(recipe.prior)
        self.device = device
        features = recipe.architecture.features
        whole_number(f"For the prior {recipe.prior}, features", features, self.prior.fixed_d or 1, self.prior.max_d)
        self.progress = Progress()
        self.losses: list[float] = []  # of the latest steps; a resume file of the first release holds none
        self.held_out = HeldOut(recipe, self.prior)
        self.measurements: list[Measurement] = []  # on those draws, as far as they were taken
        self.start = checkpoint.load(Path(recipe.start)) if recipe.start else None
        self.network = self._new_network().to(device)
        self.parameters = [parameter for parameter in self.network.parameters() if parameter.requires_grad]
        self.optimizers = self._new_optimizers()

    def _new_network(self) -> Any:
        if self.start is None:
            return Transformer.initial(self.recipe.architecture, self.recipe.seed)
        return grow(self.start, self.recipe.architecture)

    def _new_optimizers(self) -> list[torch.optim.Optimizer]:
        """Return Muon for the matrices of the attention blocks, and AdamW for all other parameters."""
        matrices = [parameter for parameter in self.network.blocks.parameters() if parameter.ndim == 2]
        matrix_ids = {id(matrix) for matrix in matrices}
        others = [parameter for parameter in self.parameters if id(parameter) not in matrix_ids]
        return [Muon(matrices), torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.0, fused=True)]

    def step(self, apply: Callable[..., Iterable[_BatchGradient]] = map) -> float:
        """Update the weights once, and return the loss. `apply` maps over the step's batches, perhaps in threads."""
        started = time.perf_counter()
        step = self.progress.step
        batches = list(apply(partial(self._batch_gradient, step), range(self.recipe.batches)))
        loss = sum(batch.loss for batch in batches)

        # The batches are added in a fixed order, so the number of threads changes nothing.
        for index, parameter in enumerate(self.parameters):
            first, *others = (batch.gradients[index] for batch in batches)
            parameter.grad = sum(others, start=first)
        norm = torch.nn.utils.clip_grad_norm_(self.parameters, _MAX_GRADIENT_NORM, foreach=True)
        divergence.check(self.losses, loss, norm.item(), self.recipe)

        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = self.recipe.rate(step)
            optimizer.step()
        self.losses.append(loss)
        self.progress.step += 1
        self.progress.datasets += sum(batch.datasets for batch in batches)
        self.progress.seconds += time.perf_counter() - started
        return loss

    def _batch(self, step: int, index: int) -> Batch:
        draw = draw_neighbourhoods if self.recipe.localized else draw_batch
        return draw(
            stream(self.recipe.seed, "prior", step, index),
            self.prior,
            features=self.recipe.architecture.features,
            largest=self.recipe.largest_size(step),
            rows=self.recipe.batch_rows,
        )

    def _batch_gradient(self, step: int, index: int) -> _BatchGradient:
        """Draw batch `index` of this step and differentiate its loss. Several threads may do so at once."""
        batch = self._batch(step, index).to(self.device)
        loss = self._loss(batch, step, index) / self.recipe.batches
        gradients = torch.autograd.grad(loss, self.parameters, materialize_grads=True)
        return _BatchGradient(gradients, loss.item(), datasets=len(batch.x))

    def _loss(self, batch: Batch, step: int, index: int) -> Tensor:
        return log_loss(self.network, batch)

    def measure(self) -> Measurement:
        """Measure the network on the held-out draws, and note the result. That has no effect on the training."""
        self.measurements.append(self.held_out.measure(self.progress.step, self._predicting()))
        return self.measurements[-1]

    def _predicting(self) -> Callable[[Batch], Tensor]:
        """A function that gives the outputs of the network as it is now."""
        return lambda batch: self.network(batch.x, batch.y, batch.query)

    def state(self) -> State:
        """A copy of all that a step changes."""
        return {
            "progress": asdict(self.progress),
            "network": _copied(self.network.state_dict()),
            "optimizers": [_copied(optimizer.state_dict()) for optimizer in self.optimizers],
            "losses": list(self.losses),
            "measurements": list(self.measurements),
        }

    def go_to(self, state: State) -> None:
        """Put the run where it was when `state` was taken."""
        self.progress = Progress(**state["progress"])
        self.losses = list(state.get("losses", []))
        self.measurements = list(state.get("measurements", []))
        self.network.load_state_dict(state["network"])
        for optimizer, saved in zip(self.optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)

    def save(self, path: Path) -> None:
        """Write a resume file."""
        state = self.state()
        header = {"format": resume_file.FORMAT, "recipe": asdict(self.recipe)}
        resume_file.write(path, header | state | self._marks(state))

    def restore(self, path: Path) -> None:
        """Continue from a resume file, which must have been written with the same recipe, prior and network."""
        state = resume_file.read(path)
        remedy = "Repeat those, choose another output, or delete the file."
        if state["format"] != resume_file.FORMAT or state["recipe"] != asdict(self.recipe):
            raise InputError(f"{path} holds an unfinished run with other settings: {state['recipe']}. {remedy}")
        if not self._is_same_run(state):
            raise InputError(f"{path} holds an unfinished run with another prior or network. {remedy}")
        self.go_to(state)

    def _marks(self, state: State) -> dict[str, Any]:
        """What tells this run from another with the same recipe, which holds no more than names and paths."""
        return {"own": self._prior_parts(), "start": self.start and self.start.digest}

    def _is_same_run(self, state: State) -> bool:
        marks = self._marks(state)
        return state.get("own", []) == marks["own"] and state.get("start", marks["start"]) == marks["start"]

    def _prior_parts(self) -> list[str | None]:
        """What tells a user's prior from another."""
        if self.prior.fixed_d is None:
            return []
        batch = self._batch(0, 0)
        return [key([batch.query.numpy().round(3), batch.target.numpy().round(3)])]

    def record(self, workers: int) -> dict[str, Any]:
        """Return what a checkpoint's header says about how its network was trained."""
        record = asdict(self.recipe)
        del record["architecture"]  # The header has its own entry for it.
        record["prior"] = f"{self.recipe.prior}/{self.prior.stored_version}"
        if self.start is None:
            record["start"] = None
        else:
            record["start"] = {"digest": self.start.digest, **self.start.training}
        record["datasets"] = self.progress.datasets
        record["seconds"] = round(self.progress.seconds)
        record["workers"] = workers
        return record

    def write_checkpoint(self, path: Path, workers: int) -> None:
        checkpoint.save(path, self.network, self.record(workers))


def _copied(value: Any) -> Any:
    """Nested dicts of tensors, with every tensor cloned. It is many times quicker than `deepcopy`."""
    if isinstance(value, Tensor) and not nn.parameter.is_lazy(value):
        return value.clone()
    if isinstance(value, dict):
        copied = copy(value)  # keeps the layers' versions, which a `state_dict` has as an attribute
        copied.update({name: _copied(item) for name, item in value.items()})
        return copied
    return value
