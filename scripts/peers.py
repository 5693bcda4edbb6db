"""The differential run against ONNX, JAX and OpenCV. Run it with scripts/run --env peers."""

import functools
import sys
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import Any

import cv2  # type: ignore[import-not-found]
import jax  # type: ignore[import-not-found]
import numpy as np
import onnx  # type: ignore[import-not-found]

from driver import Check, MismatchError, Tpad, run_cases
from kernels import onnxruntime_pad
from oracle import Array, saved, spell
from random_cases import random_values

OPENCV_BORDERS = ("CONSTANT", "REPLICATE", "REFLECT", "REFLECT_101", "REFLECT101", "DEFAULT", "WRAP")
ONNX_CASE_COUNTS = {"Pad": 11, "CenterCropPad": 6}


def joined(values: Iterable[object]) -> str:
    return ",".join(map(str, values))


def expect(r: Random, tpad: Tpad, array: Array, args: list[str], want: Array) -> None:
    got = tpad.pad(r, array, args)
    if got != saved(want):
        raise MismatchError(f"{array.dtype} {array.shape}: {got if isinstance(got, str) else 'the bytes differ'}")


def onnx_cases() -> list[Path]:
    """The folders of ONNX's own tests whose model is one padding operator."""
    data = Path(onnx.__file__).parent / "backend" / "test" / "data"
    found = []
    for operator, count in ONNX_CASE_COUNTS.items():
        models = [
            path
            for path in sorted(data.glob("*/*[Pp]ad*/model.onnx"))
            if [node.op_type for node in onnx.load(path).graph.node] == [operator]
        ]
        if len(models) != count:
            sys.exit(f"{data} has {len(models)} cases of {operator}, not {count}")
        found += [path.parent for path in models]
    return found


def against_onnx_case(folder: Path, r: Random, tpad: Tpad) -> str:
    def tensor(name: str) -> Any:
        return onnx.numpy_helper.to_array(onnx.load_tensor(folder / "test_data_set_0" / f"{name}.pb"))

    node = onnx.load(folder / "model.onnx").graph.node[0]
    # Older versions of the operator have attributes where newer ones have inputs.
    given = {attribute.name: onnx.helper.get_attribute_value(attribute) for attribute in node.attribute}
    names = ("data", "pads", "value", "axes") if node.op_type == "Pad" else ("data", "shape")
    given |= {names[i]: tensor(f"input_{i}") for i in range(len(node.input))}
    if node.op_type == "Pad":
        args = ["--onnx-pads", joined(given["pads"]), "--mode", given.get("mode", b"constant").decode()]
        args += ["--value", str(float(given.get("value", 0)))]
    else:
        args = ["--shape", joined(given["shape"]), "--align", "center", "--allow-crop"]
    if "axes" in given:
        args += ["--axis", joined(given["axes"])]
    expect(r, tpad, given["data"], args, tensor("output_0"))
    return f"onnx: same bytes in its own {node.op_type} cases"


def against_onnxruntime(r: Random, tpad: Tpad) -> str:
    """Only where it is sound: within one round, and with crops in constant mode alone."""
    mode = r.choice(("constant", "constant", "edge", "reflect", "wrap"))
    shape = tuple(r.randint(2, 6) for _ in range(r.randint(1, 4)))
    array = random_values(r, np.dtype(r.choice(("f4", "f8", "i4", "i8", "u1"))), shape)
    befores, afters = [], []
    for n in shape:
        before = r.randint(-n - 2, n + 2) if mode == "constant" else r.randint(0, n - 1)
        after = r.randint(1 - n - before, n + 4) if mode == "constant" else r.randint(0, n - 1)
        befores.append(before)
        afters.append(after)
    value = r.randint(0, 9)
    want = onnxruntime_pad(array, befores + afters, mode, value)
    expect(r, tpad, array, ["--onnx-pads", joined(befores + afters), "--mode", mode, "--value", str(value)], want)
    return "onnxruntime: same bytes"


def against_jax(r: Random, tpad: Tpad) -> str:
    shape = tuple(r.choice((0, 1, 2, 3, 3, 4, 5, 9)) for _ in range(r.randint(1, 3)))
    array = random_values(r, np.dtype(r.choice(("f2", "f4", "f8", "i2", "i8", "u1", "c8"))), shape)
    config = [(r.randint(-4, 6), r.randint(-4, 6), r.choice((0, 1, 2, 5))) for _ in shape]
    value = r.randint(0, 9)
    args = ["--width", spell([axis[:2] for axis in config]), "--interior", joined(axis[2] for axis in config)]
    args += ["--value", str(value)]
    try:
        want = np.asarray(jax.lax.pad(array, array.dtype.type(value), config))
    except ValueError as refusal:
        if isinstance(tpad.pad(r, array, args), str):
            return "jax: both refuse"
        raise MismatchError(f"{shape}: only JAX refuses: {refusal}") from None
    expect(r, tpad, array, args, want)
    return "jax: same bytes"


def against_opencv(r: Random, tpad: Tpad) -> str:
    channels = r.randint(1, 4)
    shape = (r.randint(1, 7), r.randint(1, 7)) + ((channels,) if channels > 1 else ())
    array = random_values(r, np.dtype(r.choice(("u1", "i1", "u2", "i2", "i4", "f4", "f8"))), shape)
    top, bottom, left, right = (r.choice((0, 1, 2, 3, 7, 20)) for _ in range(4))
    border = "BORDER_" + r.choice(OPENCV_BORDERS)
    colour = [r.randint(0, 127) for _ in range(channels)]
    want = cv2.copyMakeBorder(array, top, bottom, left, right, getattr(cv2, border), value=colour)
    args = ["--axis", "0,1", "--width", f"{top},{bottom};{left},{right}", "--mode", border]
    if border == "BORDER_CONSTANT":
        args += ["--fill", f"0,1=[{joined(colour)}]"]
    expect(r, tpad, array, args, want)
    return "opencv: same bytes"


def main() -> int:
    jax.config.update("jax_enable_x64", True)
    own_cases: list[Check] = [functools.partial(against_onnx_case, folder) for folder in onnx_cases()]
    return run_cases(__doc__, own_cases + [against_onnxruntime, against_jax, against_opencv] * 300)


if __name__ == "__main__":
    sys.exit(main())
