"""Running a pre-training to its end, with a file from which an interrupted one resumes."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from statistics import fmean

import torch
from filelock import FileLock, Timeout
from torch import nn
from tqdm import tqdm

from pfnviz import outputs
from pfnviz.errors import InputError
from pfnviz.networks import own_module
from pfnviz.networks.alterable import Transformer
from pfnviz.pretraining import resume_file
from pfnviz.pretraining.measurement import describe
from pfnviz.pretraining.module_training import ModuleTraining
from pfnviz.pretraining.options import check_output
from pfnviz.pretraining.recipe import Recipe
from pfnviz.pretraining.training import Progress, Training
from pfnviz.pretraining.transformer_training import TransformerTraining
from pfnviz.priors import as_prior
from pfnviz.priors.base import Prior

_SAVE_EVERY = 200  # steps
_SHOWN_STEPS = 50  # the bar shows the mean loss of this many


def pretrain(
    recipe: Recipe,
    output: Path | None,
    *,
    workers: int,
    report: Callable[[Progress], None] = lambda progress: None,
    prior: Prior | None = None,
    module: nn.Module | None = None,
    device: str = "cpu",
    shows_bar: bool = False,
) -> Training:
    """Train our network or the user's `module`, and write its checkpoint to `output`, if there is one.

    Until then `<output>.resume` holds the run, and a later call continues from it. `report` is called after
    each save of that file. `prior` stands in for the recipe's spec.
    """
    prior = prior or as_prior(recipe.prior)
    training = _new_training(recipe, prior, module, device)
    if output is None:
        _train(training, None, workers, report, shows_bar)
        return training

    resume_path = output.with_name(f"{output.name}.resume")
    resume_file.check(resume_path)
    with _only_run_for(output):
        if resume_path.exists():
            training.restore(resume_path)
        _train(training, resume_path, workers, report, shows_bar)
        try:
            training.write_checkpoint(output, workers)
        except FileExistsError as error:
            raise InputError(
                f"Something else wrote {output} during this run, which is kept in {resume_path}. "
                "Move that other file away, and repeat the call."
            ) from error
        except InputError as error:
            raise InputError(
                f"{error} The finished run is kept in {resume_path}; repeat the call to write its checkpoint."
            ) from error
        resume_path.unlink(missing_ok=True)
    return training


def _new_training(recipe: Recipe, prior: Prior, module: nn.Module | None, device: str) -> Training:
    if module is None:
        return Training(recipe, prior, device)
    module = own_module.as_module(module)
    if isinstance(module, Transformer):
        return TransformerTraining(recipe, prior, module, device)
    return ModuleTraining(recipe, prior, module, device)


def _train(
    training: Training, resume_path: Path | None, workers: int, report: Callable[[Progress], None], shows_bar: bool
) -> None:
    """Take the steps that are left."""
    progress = training.progress
    steps = training.recipe.steps
    with (
        _one_torch_thread() if training.is_thread_safe else nullcontext(),
        torch.enable_grad(),
        _saving_if_interrupted(training, resume_path) as keep_step,
        ThreadPoolExecutor(workers) as pool,
        _bar(training, shows_bar) as show,
    ):
        while progress.step < steps:
            steps_to_next_save = min(steps - progress.step, _SAVE_EVERY)
            for _ in range(steps_to_next_save):
                training.step(pool.map if training.is_thread_safe else map)
                if training.held_out.is_due(progress.step):
                    _measure(training, shows_bar)
                keep_step()
                show()
            progress.loss = fmean(training.losses[-steps_to_next_save:])
            if resume_path:
                training.save(resume_path)
            report(progress)
        _measure(training, shows_bar)


def _measure(training: Training, is_shown: bool) -> None:
    measurement = training.measure()
    if is_shown:
        tqdm.write(f"Step {training.progress.step:,}: {describe(measurement)}", file=sys.stderr)


@contextmanager
def _only_run_for(output: Path) -> Iterator[None]:
    """Refuse a second run with this output. The system frees the lock of a run that is killed."""
    lock_path = output.with_name(f"{output.name}.lock")
    lock = FileLock(lock_path)
    with outputs.explaining("The run's lock", lock_path):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            message = f"Another run is training for {output}. Choose another output, or stop that run."
            raise InputError(message) from None
    try:
        check_output(output)  # another run may have ended since the caller looked
        yield
    finally:
        lock.release()
        with suppress(OSError):
            lock_path.unlink()


@contextmanager
def _saving_if_interrupted(training: Training, resume_path: Path | None) -> Iterator[Callable[[], None]]:
    """A function to call after each step. Ctrl+C then undoes the step that is under way, and saves the others.

    A run that is killed goes on from the last regular save.
    """
    if resume_path is None:
        yield lambda: None
        return
    finished = training.state()

    def keep_step() -> None:
        nonlocal finished
        finished = training.state()

    try:
        yield keep_step
    except KeyboardInterrupt:
        training.go_to(finished)
        if training.progress.step > 0:
            training.save(resume_path)
        raise


@contextmanager
def _bar(training: Training, is_shown: bool) -> Iterator[Callable[[], None]]:
    """A function to call after each step. It shows the steps and the recent loss on standard error."""
    pause = 0.2 if sys.stderr.isatty() or "ipykernel" in sys.modules else 30  # keeps a log file short
    steps = {"total": training.recipe.steps, "initial": training.progress.step}
    with tqdm(desc="pretrain", unit="step", mininterval=pause, disable=not is_shown, **steps) as bar:

        def show() -> None:
            bar.set_postfix_str(f"loss {fmean(training.losses[-_SHOWN_STEPS:]):.4f}", refresh=False)
            bar.update()

        yield show


@contextmanager
def _one_torch_thread() -> Iterator[None]:
    """Turn off torch's own threads. On matrices this small, one thread for each batch is faster."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
