"""Runs the tpad binary on seeded random cases, against live NumPy and PyTorch."""

import io
import json
import sys
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np
import torch

from driver import MismatchError, Tpad, run_cases
from oracle import COPY_MODES, Array, Pad, saved
from random_cases import NUMBERS, random_array, random_pad, random_values


def differs_only_where_undefined(got: Array, want: Array, modes: set[str]) -> bool:
    """Allows what NumPy leaves to the processor: a computed NaN's bits, which complex
    NaN a median picks, and the sign of a zero that ties for maximum or minimum."""
    if want.dtype.kind not in "fc" or modes <= {"constant", "empty", *COPY_MODES}:
        return False
    same = np.ones(want.shape, bool)
    for g, w in ((got.real, want.real), (got.imag, want.imag)):
        signs = (np.signbit(g) == np.signbit(w)) | bool(modes & {"maximum", "minimum"})
        same &= ((g == w) & signs) | (np.isnan(g) & np.isnan(w))
    if "median" in modes:
        same |= np.isnan(got) & np.isnan(want)
    return bool(same.all())


def against_numpy(r: Random, tpad: Tpad) -> str:
    pad: Pad = random_pad(r)
    for name, fill in pad.fill_files().items():
        tpad.save(name, fill)
    got = tpad.pad(r, pad.array, pad.args())
    about = f"{pad.array.dtype} {pad.array.shape} fortran={pad.array.flags.fnc}"
    try:
        want = pad.expected()
    except ValueError as refusal:
        # A fill that only repeats needs no nearest value, so tpad takes it where np.pad cannot extend it.
        if isinstance(got, str) or (pad.fills and "empty axis" in str(refusal)):
            return "numpy: both refuse"
        raise MismatchError(f"{about}: only NumPy refuses: {refusal}") from None
    if isinstance(got, str):
        raise MismatchError(f"{about}: only tpad refuses: {got}")
    expected = saved(want)
    if got == expected:
        return "numpy: same bytes"
    modes = {mode for pair in pad.pairs(pad.mode, "constant") for mode in pair}
    modes |= {"odd"} if pad.options.get("reflect_type") == "odd" else set()
    header = len(expected) - want.nbytes
    if got[:header] == expected[:header] and differs_only_where_undefined(np.load(io.BytesIO(got)), want, modes):
        return "numpy: same but for undefined NaN bits or zero signs"
    raise MismatchError(f"{about}: the bytes differ")


def against_pytorch(r: Random, tpad: Tpad) -> str:
    mode, dims = r.choice(("constant", "reflect", "replicate", "circular")), r.randint(1, 3)
    shape = tuple(r.randint(2, 6) for _ in range(dims + r.randint(1, 2)))
    array = random_values(r, np.dtype(r.choice(("f4", "f8", "i8", "u1", "c8"))), shape)
    widths: list[int] = []
    for n in shape[: -dims - 1 : -1]:  # within what PyTorch defines
        before = r.randint(1 - n, n - 1)
        after = r.randint(max(1 - n, 1 - n - before), n - 1)
        kept = n + min(before, 0) + min(after, 0)
        widths += [min(before, kept), min(after, kept)] if mode == "circular" else [before, after]
    value = r.randint(0, 9) if mode == "constant" else None
    want = torch.nn.functional.pad(torch.from_numpy(array), widths, mode, value).contiguous().numpy()
    args = ["--torch-width", ",".join(map(str, widths)), "--mode", mode, "--value", str(value or 0)]
    if tpad.pad(r, array, args) != saved(want):
        raise MismatchError(f"{array.dtype} {shape}: the bytes differ")
    return "pytorch: same bytes"


def against_isclose(r: Random, tpad: Tpad) -> str:
    """Floats against np.isclose, and integers, which it rounds, against fractions."""
    want = random_array(r, NUMBERS)
    while want.size > 20_000:
        want = random_array(r, NUMBERS)
    rng = np.random.default_rng(r.getrandbits(32))
    changed = rng.random(want.shape) < r.choice((0, 0.01, 0.5))
    order: Any = r.choice("CF")
    got = np.asarray(np.where(changed, random_values(r, want.dtype, want.shape), want), order=order)
    atol, rtol, nan_differs = r.choice((0, 0.5, 1, 64)), r.choice((0, 0, 0.125, 1)), r.random() < 0.2
    if want.dtype.kind in "fc":
        with np.errstate(all="ignore"):
            close = np.isclose(got.astype(np.clongdouble), want.astype(np.clongdouble), rtol, atol, not nan_differs)
    else:
        pairs = zip(got.ravel().tolist(), want.ravel().tolist(), strict=True)
        close = np.reshape([abs(g - w) <= Fraction(atol) + Fraction(rtol) * abs(w) for g, w in pairs], want.shape)
    bad = np.argwhere(np.logical_not(close))
    args = ["compare", tpad.save("got.npy", got), tpad.save("want.npy", want), "--json", "--rtol", str(rtol)]
    args += ["--nan-differs"] * nan_differs
    done = tpad.run(*args, "--atol", str(atol))
    pair = json.loads(done.stdout, parse_float=str)["pairs"][0]
    found = (done.returncode, pair["mismatched"], pair.get("first", {}).get("index"))
    if found != (int(len(bad) > 0), len(bad), bad[0].tolist() if len(bad) else None):
        raise MismatchError(
            f"{want.dtype} {want.shape}: status, count and first are {found}, but {len(bad)} cells differ"
        )
    if "passing_atol" in pair and tpad.run(*args, "--atol", str(pair["passing_atol"])).returncode != 0:
        raise MismatchError("the suggested --atol does not pass")
    return "compare: same verdict"


CHECKS = [against_numpy] * 8 + [against_pytorch, against_isclose]


if __name__ == "__main__":
    sys.exit(run_cases(__doc__, CHECKS))
