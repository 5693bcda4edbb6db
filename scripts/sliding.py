"""Runs tile, a model and undo on seeded random images, against MONAI's sliding_window_inference."""

import io
import sys
import warnings
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np
import torch
from monai.inferers.utils import sliding_window_inference

from driver import MismatchError, Tpad, run_cases, succeed
from oracle import spell

MODES = {"constant": "constant", "replicate": "edge"}  # MONAI's names, and ours


def against_monai(r: Random, tpad: Tpad) -> str:
    """MONAI stretches its Gaussian to a scaled result, where tpad works out a new one. So only the mean is scaled."""
    rank, blend, padding = r.randint(1, 3), r.choice(("mean", "mean", "gaussian")), r.choice(list(MODES))
    scale = Fraction(r.choice(("1", "2", "3", "1/2", "1/4")) if blend == "mean" else 1)
    unit = 1 if scale.denominator == 1 else 2 * scale.denominator  # so that centred data starts on a whole cell
    shape = [unit * r.randint(1, 24 // unit) for _ in range(rank)]
    sizes = [unit * r.randint(1 + n // unit // 4, n // unit + 3) for n in shape]
    overlaps = [unit * r.randint(0, size // unit // 2) for size in sizes]
    image = np.random.default_rng(r.getrandbits(32)).standard_normal((2, *shape))

    def model(tiles: torch.Tensor) -> torch.Tensor:
        """A cell's result depends on its place in the tile and on the whole tile, so neighbours disagree."""
        space = tuple(range(2, 2 + rank))
        for axis in space:
            tiles = tiles.cumsum(axis).repeat_interleave(scale.numerator, axis)
            tiles = tiles.index_select(axis, torch.arange(0, tiles.shape[axis], scale.denominator))
        return torch.cat([tiles, tiles[:, :1] - tiles.mean((1, *space), keepdim=True)], 1).sin()

    # MONAI rounds its step down, so half a cell keeps it clear of rounding errors.
    shares = [max(overlap - 0.5, 0) / size for overlap, size in zip(overlaps, sizes, strict=True)]
    mode = "constant" if blend == "mean" else blend
    with warnings.catch_warnings(action="ignore"):  # about its way of indexing
        found: Any = sliding_window_inference(
            torch.from_numpy(image[None]), sizes, 4, model, shares, mode, padding_mode=padding
        )
    want = found[0].numpy()

    flags = ["--size", spell(sizes), "--overlap", spell(overlaps), "--axis", spell(list(range(-rank, 0)))]
    flags += ["--align", "center", "--mode", MODES[padding], "--record", "job.json"]
    tiles = np.load(io.BytesIO(succeed(tpad, "tile", tpad.save("in.npy", image), "-o", "-", *flags)))
    results = tpad.save("results.npy", model(torch.from_numpy(tiles)).numpy())
    output = succeed(tpad, "undo", "job.json", results, "-o", "-", "--blend", blend, "--scale", str(scale))
    got = np.load(io.BytesIO(output))
    tolerance = 1e-12 if blend == "mean" else 1e-5  # its weights are float32
    if got.shape != want.shape or not np.allclose(got, want, rtol=0, atol=tolerance):
        raise MismatchError(f"{shape} with {' '.join(flags)}: the values differ")
    is_short = any(n < size for n, size in zip(shape, sizes, strict=True))
    return f"{blend}, scale {scale}{', a short axis' if is_short else ''}: same values"


if __name__ == "__main__":
    sys.exit(run_cases(__doc__, [against_monai]))
