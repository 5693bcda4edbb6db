"""Checks compare --rounding both ways: right arithmetic in another order passes, and wrong arithmetic does not.

scripts/run --env peers rounding
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax  # type: ignore[import-not-found]
import numpy as np

import binary
from kernels import Case, load_input, numpy_kernel, options_of, read_cases
from oracle import Array

type Kernel = Callable[[Array, Case], Array]


def jax_kernel(array: Array, case: Case) -> Array:
    return np.asarray(jax.numpy.pad(array, case["pad_width"], case["mode"], **options_of(case)))


def mean_by(average: Callable[[Array], Any]) -> Kernel:
    """A mean pad that averages each lane in its own way."""

    def kernel(array: Array, case: Case) -> Array:
        for axis, (before, after) in enumerate(case["pad_width"]):
            lanes = np.moveaxis(array, axis, -1)
            length = int(case.get("stat_length", 0)) or lanes.shape[-1]
            sides = [lanes[..., :length], lanes[..., -length:]]
            if before + after > 0 and length > 0:
                first, last = (np.asarray(average(side), array.dtype)[..., None] for side in sides)
                lanes = np.concatenate([first.repeat(before, -1), lanes, last.repeat(after, -1)], -1)
            array = np.moveaxis(lanes, -1, axis)
        return array

    return kernel


def with_changed(change: Callable[[Array], Array]) -> Kernel:
    return lambda array, case: numpy_kernel(change(array), case)


def short_ramp(array: Array, case: Case) -> Array:
    """Its ramps stop one step short of the end value."""
    longer = {**case, "pad_width": [(before + 1, after + 1) for before, after in case["pad_width"]]}
    return numpy_kernel(array, longer)[(slice(1, -1),) * array.ndim]


def half_padding(array: Array, case: Case) -> Array:
    """It works out the padding in float16."""
    padded = numpy_kernel(array, case).astype(np.float16).astype(array.dtype)
    axes = zip(array.shape, case["pad_width"], strict=True)
    padded[tuple(slice(before, before + n) for n, (before, _) in axes)] = array
    return padded


RIGHT: list[tuple[str, Kernel, str]] = [
    ("JAX", jax_kernel, "--modes mean,linear_ramp --ranks 1,2 --without empty"),
    # It counts a ramp's steps in the array's type, so a float16 ramp of over 65,504 cells really is wrong.
    ("JAX", jax_kernel, "--modes mean,linear_ramp --ranks 1 --dtypes float16,float64 --without empty,large"),
    ("a sum from left to right", mean_by(lambda a: a.cumsum(-1, a.dtype)[..., -1] / a.shape[-1]), "--modes mean"),
]
WRONG: list[tuple[str, Kernel, str]] = [
    ("a mean over n + 1", mean_by(lambda a: a.sum(-1) / (a.shape[-1] + 1)), "--modes mean --ranks 1"),
    ("a ramp that stops short", short_ramp, "--modes linear_ramp --ranks 2 --without empty"),
    ("padding in float16", half_padding, "--modes mean,linear_ramp --ranks 1 --without special"),
    ("data off by one step", with_changed(lambda a: np.nextafter(a, a + 1)), "--modes mean,edge --ranks 1"),
]


def reports(tpad: Path, kernel: Kernel, flags: str) -> list[Any]:
    """What compare says of a kernel without --rounding, and with it."""
    with tempfile.TemporaryDirectory() as folder:
        golden, results = Path(folder, "golden"), Path(folder, "results")
        subprocess.run([tpad, "fixtures", golden, "--quiet", *flags.split()], check=True)
        results.mkdir()
        for case in read_cases(golden):
            np.save(results / f"{case['name']}.npy", kernel(load_input(golden, case), case))
        compare = [str(tpad), "compare", "--fixtures", str(golden), str(results), "--json"]
        return [
            json.loads(subprocess.run(compare + more, capture_output=True, check=False).stdout)
            for more in ([], ["--rounding"])
        ]


def failing(report: Any) -> list[str]:
    return [pair["name"] for pair in report["pairs"] if not pair["equal"]]


def names(report: Any) -> list[str]:
    findings = [finding for mode in report["diagnoses"] for finding in mode.get("findings", [])]
    return [finding["text"][0] for finding in findings if finding["named"]]


def main() -> int:
    jax.config.update("jax_enable_x64", True)
    np.seterr(all="ignore")
    tpad = binary.build()
    faults = []
    for name, kernel, flags in RIGHT:
        exact, lenient = reports(tpad, kernel, flags)
        print(f"{name}, {flags}: {len(failing(exact))} of {len(exact['pairs'])} differ by rounding")
        if not failing(exact):
            faults.append(f"{name} is exact, so it shows nothing")
        if not lenient["equal"]:
            faults.append(f"{name} fails under --rounding: {failing(lenient)}")
        faults += [f"{name} is misnamed: {text}" for text in names(exact)]
    for name, kernel, flags in WRONG:
        _, lenient = reports(tpad, kernel, flags)
        print(f"{name}, {flags}: {len(failing(lenient))} of {len(lenient['pairs'])} fail under --rounding")
        faults += [f"{name} passes in {mode['mode']}" for mode in lenient["diagnoses"] if mode["failed"] == 0]
        faults += [f"{name} is misnamed: {text}" for text in names(lenient)]
    for fault in faults:
        print("FAILED:", fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
