"""The model of the benchmark's run section: cheap_model.py scores|same [SECONDS], the least time for a batch."""

import functools
import sys
import time
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

CLASSES = 14

type Floats = NDArray[np.float32]


@functools.cache
def parameters(size: int) -> tuple[Floats, Floats]:
    rng = np.random.default_rng(0)
    return rng.standard_normal((size, 1, 1), np.float32), rng.standard_normal((CLASSES, 1, size, size), np.float32)


def scores(cubes: Floats) -> Floats:
    """One multiplication for each score. It depends on the cell's place in its tile, so neighbouring
    tiles disagree, as a real model's do, and every shared cell must be blended."""
    offsets, gains = parameters(cubes.shape[-1])
    return (cubes + offsets)[:, None] * gains


def main(kind: str, seconds: str = "0") -> None:
    """The loop is the manual's, so the times are those that its readers get."""
    batches: Any = sys.stdin.buffer
    pipes: Any = SimpleNamespace(read=batches.read, write=sys.stdout.buffer.write)
    while batches.peek(1):
        x = np.lib.format.read_array(pipes)
        end = time.perf_counter() + float(seconds)
        y = scores(x) if kind == "scores" else x
        time.sleep(max(end - time.perf_counter(), 0))
        np.save(pipes, y)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
