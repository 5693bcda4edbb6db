"""Holds the built-in suite of tpad fixtures to NumPy and PyTorch, and has it find the faults of real kernels."""

import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import binary
from kernels import Case, read_cases
from oracle import FLOAT8_KINDS, MODES

NUMPY_TYPES = "bool,int8,uint8,int16,uint16,int32,uint32,int64,uint64,float16,float32,float64,complex64,complex128"
VIEW_TYPES = ",".join(("bfloat16", *(f"float8_{kind}" for kind in FLOAT8_KINDS)))
ALL_MODES = ",".join((*MODES, "reflect-odd", "symmetric-odd"))


@dataclass
class Trial:
    """A kernel, and the part of the suite that it is given."""

    kernel: str
    flags: str
    environment: str | None = None
    # Its known faults, each with the cases that can show it. The suite must find them all, and no other.
    faults: Mapping[str, Callable[[Case], bool]] = field(default_factory=dict)


def wide_and_uneven(mode: str) -> Callable[[Case], bool]:
    return lambda case: case["mode"] == mode and {"wide", "uneven"} <= set(case["tags"])


def wide_reflect(case: Case) -> bool:
    return case["mode"] == "reflect" and "wide" in case["tags"]


def wrap_wide_before(case: Case) -> bool:
    axes = zip(case["shape"], case["pad_width"], strict=True)
    return case["mode"] == "wrap" and any(before > n for n, (before, _) in axes)


def reflect_of_one_cell(case: Case) -> bool:
    axes = zip(case["shape"], case["pad_width"], strict=True)
    return case["mode"] == "reflect" and any(n == 1 and max(widths) > 0 for n, widths in axes)


def empty_wrap(case: Case) -> bool:
    return case["mode"] == "wrap" and "empty" in case["tags"]


# The refusals come first, so that they do not count as finding wrong cells.
ONNXRUNTIME_FAULTS = {
    "its refusal to reflect one cell": reflect_of_one_cell,
    "its refusal to wrap an empty array": empty_wrap,
    "a reflect of n or more": wide_reflect,
    "a wrap of over n before": wrap_wide_before,
}
NUMPY1_FAULTS = {f"a wide uneven {mode}": wide_and_uneven(mode) for mode in ("reflect", "symmetric")}


def pytorch_trial(ranks: str, axes: str) -> Trial:
    """Its copy modes pad the last one to three axes, by at most one round, and take no empty array."""
    flags = f"--modes edge,reflect,wrap --dtypes uint8,int64,float32,complex64 --ranks {ranks} --axis {axes}"
    return Trial("pytorch", f"{flags} --without wide,empty --with negative")


TRIALS = [
    Trial("numpy", f"--modes {ALL_MODES}"),
    Trial("numpy", f"--modes {ALL_MODES} --dtypes {NUMPY_TYPES} --ranks 2 --without common"),  # to save a gigabyte
    Trial("numpy", f"--modes {ALL_MODES} --dtypes uint8,float16,complex128 --ranks 4 --axis 1,2"),
    Trial("numpy", f"--modes {ALL_MODES} --dtypes int16 --ranks 4,5 --axis 1,-1 --seed 1"),
    Trial("numpy", f"--dtypes {VIEW_TYPES} --ranks 1"),
    # Its constant is a float64, which holds no complex number and not every 64-bit integer.
    Trial("pytorch", "--modes constant --dtypes bool,uint8,int32,float32,float64 --with negative"),
    pytorch_trial("1,2", "-1"),
    pytorch_trial("2,3", "-2,-1"),
    pytorch_trial("3,4", "-3,-2,-1"),
    Trial("onnxruntime", "--modes constant,edge,reflect,wrap", "peers", ONNXRUNTIME_FAULTS),
    Trial("numpy", "", "numpy1", NUMPY1_FAULTS),
]


def is_same(result: Path, expected: Path) -> bool:
    if not result.exists():
        return False
    got, want = np.load(result), np.load(expected)
    return (got.dtype, got.shape, got.tobytes()) == (want.dtype, want.shape, want.tobytes())


def failing_cases(tpad: Path, trial: Trial, golden: Path, results: Path) -> list[Case]:
    subprocess.run([tpad, "fixtures", golden, "--quiet", *trial.flags.split()], check=True)
    environment = ["--env", trial.environment] if trial.environment else []
    run = binary.ROOT / "scripts" / "run"
    subprocess.run([str(run), *environment, "kernels", trial.kernel, str(golden), str(results)], check=True)
    return [case for case in read_cases(golden) if not is_same(results / f"{case['name']}.npy", golden / case["want"])]


def passes(tpad: Path, trial: Trial) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        golden = Path(folder, "golden")
        failures = failing_cases(tpad, trial, golden, Path(folder, "results"))
        print(f"{trial.kernel} ({trial.environment or 'main'}), {len(read_cases(golden))} cases: {trial.flags}")
    found: Counter[str] = Counter()
    unexpected = []
    for case in failures:
        causes = [fault for fault, can_show in trial.faults.items() if can_show(case)]
        if causes:
            found[causes[0]] += 1
        else:
            unexpected.append(case["name"])
    for fault in trial.faults:
        print(f"  {found[fault]} find {fault}" if found[fault] else f"  MISSED: {fault}")
    if unexpected:
        print(f"  UNEXPECTED: {' '.join(unexpected)}")
    return not unexpected and len(found) == len(trial.faults)


def main() -> int:
    tpad = binary.build()
    verdicts = [passes(tpad, trial) for trial in TRIALS]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
