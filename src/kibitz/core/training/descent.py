"""Fit a PyTorch module by minibatches. Call `runs.need_torch` before importing this file."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch

from kibitz.core.errors import InputError
from kibitz.core.tasks.executors import Stopped
from kibitz.core.training import runs
from kibitz.core.training.arrays import Arrays, Batches, row_count, rows_of

_Module = TypeVar("_Module", bound=torch.nn.Module)
Tensors = dict[str, torch.Tensor]
_FULL_RATE = 1.3  # the rate is steady until the share of steps that is left is one over this


class Plan(NamedTuple):
    """The learning rate rises for `warming` steps, holds, and then falls to nothing.

    A batch is cut into `parts`, which threads share and whose gradients are added in order. So
    the result does not depend on the threads, and at most so many of them are used.
    """

    steps: int
    rate: float = 0.003  # and `decay`: for AdamW, unless `fit` is given other optimisers
    decay: float = 0.01
    warming: int = 100
    parts: int = 2


def seeded(make: Callable[[], _Module], seed: int) -> _Module:
    """A new module, whose random weights depend only on the seed."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed % (1 << 64))
        return make()


def tensors_of(arrays: Arrays) -> Tensors:
    return {name: torch.tensor(x) for name, x in arrays.items()}


def weights_of(module: torch.nn.Module) -> Arrays:
    return {name: x.numpy().copy() for name, x in module.state_dict().items()}


def fit(
    run: runs.Run,
    name: str,
    module: _Module,
    loss: Callable[[_Module, Tensors], torch.Tensor],
    batches: Batches,
    plan: Plan,
    optimisers: Sequence[torch.optim.Optimizer] = (),
    stage: str = "Fitting",
) -> None:
    """Improve the module in place, from the weights that it has. Raises `Stopped`.

    `loss` is a mean over a batch's rows. Threads call it at once, so the module must not change
    or draw random numbers as it runs. The final weights are kept: `run.read(name)` gives them.
    """
    if (kept := run.read(name)) is not None:
        module.load_state_dict(tensors_of(kept))
        return
    parameters = [x for x in module.parameters() if x.requires_grad]
    optimisers = optimisers or [
        torch.optim.AdamW(parameters, plan.rate, weight_decay=plan.decay, fused=True)
    ]
    start, task = _restore(run.read(f"{name}.unfinished"), module, optimisers), run.task
    groups = [(group, group["lr"]) for x in optimisers for group in x.param_groups]

    def gradients(part: Arrays, total: int) -> Any:
        value = loss(module, tensors_of(part)) * (row_count(part) / total)
        if not math.isfinite(value.item()):
            raise InputError("the fit has diverged: its loss is no longer a number")
        return torch.autograd.grad(value, parameters, materialize_grads=True)

    due, stream = time.monotonic() + runs.SAVING, [run.seed % (1 << 64), *name.encode()]
    with _mapping(min(task.threads, plan.parts)) as spread:
        for step in range(start, plan.steps):
            if (stopped := task.stop()) or time.monotonic() > due:
                run.write(f"{name}.unfinished", _snapshot(step, module, optimisers))
                due = time.monotonic() + runs.SAVING
                if stopped:
                    raise Stopped
            batch = batches(np.random.default_rng([*stream, step]))
            size = -(-(total := row_count(batch)) // plan.parts)
            parts = [rows_of(batch, slice(n, n + size)) for n in range(0, total, size)]
            found = spread(gradients, parts, [total] * len(parts))
            for parameter, first, *others in zip(parameters, *found, strict=True):
                parameter.grad = sum(others, first).contiguous()
            scale = min((step + 1) / max(plan.warming, 1), 1, _FULL_RATE * (1 - step / plan.steps))
            for group, rate in groups:
                group["lr"] = scale * rate
            for optimiser in optimisers:
                optimiser.step()
            task.progress(stage, step + 1, plan.steps)
    run.write(name, weights_of(module))


@contextmanager
def _mapping(threads: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """A `map` on so many threads. PyTorch's own would add numbers up in another order."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            yield pool.map if threads > 1 else map
    finally:
        torch.set_num_threads(before)


def _snapshot(step: int, module: torch.nn.Module, optimisers: Sequence[Any]) -> Arrays:
    state = {f"module/{name}": x for name, x in weights_of(module).items()}
    for number, optimiser in enumerate(optimisers):
        for parameter, moments in optimiser.state_dict()["state"].items():
            state |= {f"{number}/{parameter}/{name}": x.numpy() for name, x in moments.items()}
    return state | {"step/": np.array(step)}


def _restore(snapshot: Arrays | None, module: torch.nn.Module, optimisers: Sequence[Any]) -> int:
    """The step to go on from."""
    if snapshot is None:
        return 0
    owners: dict[str, Tensors] = {}
    for key, tensor in tensors_of(snapshot).items():
        owner, _, name = key.partition("/")
        owners.setdefault(owner, {})[name] = tensor
    module.load_state_dict(owners["module"])
    for number, optimiser in enumerate(optimisers):
        state: dict[int, Tensors] = {}
        for key, tensor in owners.get(str(number), {}).items():
            parameter, name = key.split("/")
            state.setdefault(int(parameter), {})[name] = tensor
        optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return int(snapshot["step/"])
