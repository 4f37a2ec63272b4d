"""`pfnviz.pretrain`: from a prior to a predictor."""

import os
from dataclasses import asdict
from typing import Any

import numpy as np

from pfnviz.api.result import Result
from pfnviz.errors import whole_number
from pfnviz.networks import alterable, checkpoint, devices, own_module
from pfnviz.paths import user_path
from pfnviz.predictors.base import Predictor
from pfnviz.predictors.network import Network
from pfnviz.predictors.pfn_variants import TrainedPfn
from pfnviz.pretraining import loop, options
from pfnviz.priors.custom import Prior
from pfnviz.studies.loss_curve import LossCurve, LossCurveResult

_Path = str | os.PathLike[str]


class Trained(Result):
    """The result of `pretrain`. Its table and its figure show the loss, and `predictor` goes into any study.

    Its table `held_out` has the loss on fixed draws from the prior, and the gap to Bayes if the posterior is known.
    """

    def __init__(self, predictor: Network | TrainedPfn, losses: LossCurveResult, record: dict[str, Any]) -> None:
        super().__init__(losses)
        self.predictor = predictor
        self._record = record

    def _as_predictor(self) -> Predictor:
        return self.predictor

    def save_checkpoint(self, path: _Path) -> None:
        """Write the weights to a new file, as the option `output` does."""
        file = user_path(path)
        options.check_output(file)
        try:
            self.predictor.write_weights(file, self._record)
        except FileExistsError as error:  # it appeared after the check
            raise options.output_exists(file) from error


def pretrain(
    prior: str | Prior | None = None,
    *,
    network: Any = None,
    steps: int | None = None,
    seed: int = 0,
    max_size: int | None = None,
    learning_rate: float | None = None,
    batch_rows: int | None = None,
    features: int | None = None,
    width: int | None = None,
    layers: int | None = None,
    heads: int | None = None,
    hidden: int | None = None,
    absolute: bool | None = None,
    start: _Path | None = None,
    localized: bool = False,
    output: _Path | None = None,
    device: str | None = None,
    workers: int = 2,
    progress: bool = True,
) -> Trained:
    """Pre-train a network on draws from `prior`, which is a spec or a `Prior` (section 2.3).

    The network is pfnviz's own, or else the torch module `network`, which is trained in place; `Network` says what it
    takes and returns, and `Transformer` is pfnviz's own as such a module. The other options are those of
    `pfnviz pretrain`, and None leaves an option at its default.

    On a prior with `noise`, the network predicts a normal distribution of the real response.

    With `output`, the checkpoint is written there, and the same call resumes a run that was interrupted. `device` is
    "cpu", "cuda" or "auto". With `progress`, the steps, the loss and the held-out measurements go to
    standard error.
    """
    settings = {
        "prior": prior,
        "steps": steps,
        "seed": seed,
        "max_size": max_size,
        "learning_rate": learning_rate,
        "batch_rows": batch_rows,
        "features": features,
        "width": width,
        "layers": layers,
        "heads": heads,
        "hidden": hidden,
        "absolute": absolute,
        "start": start,
        "localized": localized,
    }
    given = {name: _plain(value) for name, value in settings.items() if value is not None}
    asked_features = None if features is None else whole_number("features", features, 1)
    module_features = None if network is None else alterable.features_for(own_module.as_module(network), asked_features)
    recipe, chosen_prior = options.recipe_and_prior(
        given, has_module=network is not None, module_features=module_features
    )
    workers = whole_number("workers", workers, 1, 1024)
    file = None if output is None else user_path(output)
    if file:
        options.check_output(file)

    training = loop.pretrain(
        recipe,
        file,
        workers=workers,
        prior=chosen_prior,
        module=network,
        device=devices.chosen(device),
        shows_bar=progress,
    )

    record = training.record(workers)
    if isinstance(chosen_prior, Prior):
        record["prior_hash"] = chosen_prior.draws_hash
    predictor: Network | TrainedPfn
    if network is None:
        predictor = TrainedPfn(trained=checkpoint.of_network(training.network, record))
        shape = asdict(recipe.architecture)
    else:
        is_real = chosen_prior.response_noise is not None
        predictor = Network.trained(network, features=recipe.architecture.features, is_real=is_real)
        shape = {"features": recipe.architecture.features}
    curve = LossCurve(
        predictor=predictor,
        recipe=record | shape,
        losses=np.array(training.losses),
        steps=recipe.steps,
        guessing=recipe.guessing,
        seed=recipe.seed,
    )
    return Trained(predictor, LossCurveResult(curve, tuple(training.measurements)), record)


def _plain(value: object) -> object:
    """A NumPy number as a Python one, which a checkpoint's header can hold."""
    return value.item() if isinstance(value, np.generic) else value
