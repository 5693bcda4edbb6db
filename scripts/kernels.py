"""Runs another library's pad on a fixture set, knowing only the manifest's keys for harnesses.

Each library is imported when it is needed, since no one environment has them all.
"""

import argparse
import json
import multiprocessing
import resource
import sys
from pathlib import Path
from typing import Any

import numpy as np

from oracle import OPTIONS, Array, numpy_pad

type Case = dict[str, Any]

MOST_SECONDS = 30  # for one case
TORCH_MODES = {"constant": "constant", "edge": "replicate", "reflect": "reflect", "wrap": "circular"}


def read_cases(folder: Path) -> list[Case]:
    cases: list[Case] = json.loads((folder / "manifest.json").read_text())["cases"]
    return cases


def number(value: Any) -> Any:
    """A manifest spells as text the numbers that JSON lacks."""
    if not isinstance(value, str):
        return value
    return complex(value) if "j" in value else float(value)


def load_input(folder: Path, case: Case) -> Array:
    array: Array = np.load(folder / case["input"])
    if array.dtype.kind != "V":
        return array
    import ml_dtypes

    return array.view(getattr(ml_dtypes, case["dtype"]))


def options_of(case: Case) -> dict[str, Any]:
    return {key: case[key] if key == "reflect_type" else number(case[key]) for key in OPTIONS if key in case}


def numpy_kernel(array: Array, case: Case) -> Array:
    return numpy_pad(array, case["pad_width"], case["mode"], options_of(case))


def pytorch_kernel(array: Array, case: Case) -> Array:
    import torch

    value = number(case.get("constant_values"))
    # Its copy modes want a batch axis, which must not be padded.
    padded = torch.nn.functional.pad(torch.from_numpy(array)[None], case["torch_pad"], TORCH_MODES[case["mode"]], value)
    return np.asarray(padded[0])


def onnxruntime_pad(array: Array, pads: list[int], mode: str, value: Any) -> Array:
    import onnxruntime  # type: ignore[import-not-found]
    from onnx import helper  # type: ignore[import-not-found]

    inputs = {"data": array, "pads": np.array(pads, np.int64), "value": np.array(value, array.dtype)}
    types = {name: helper.np_dtype_to_tensor_dtype(a.dtype) for name, a in inputs.items()}
    graph = helper.make_graph(
        [helper.make_node("Pad", list(inputs), ["padded"], mode=mode)],
        "pad",
        [helper.make_tensor_value_info(name, types[name], a.shape) for name, a in inputs.items()],
        [helper.make_tensor_value_info("padded", types["data"], None)],
    )
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 19)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # errors are raised, so they need not be logged too
    padded: Array = onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, inputs)[0]
    return padded


def onnxruntime_kernel(array: Array, case: Case) -> Array:
    return onnxruntime_pad(array, case["onnx_pads"], case["mode"], number(case.get("constant_values", 0)))


KERNELS = {"numpy": numpy_kernel, "pytorch": pytorch_kernel, "onnxruntime": onnxruntime_kernel}


def write_result(kernel: str, golden: Path, case: Case, results: Path) -> None:
    padded = KERNELS[kernel](load_input(golden, case), case)
    if padded.dtype.type.__module__ == "ml_dtypes":  # np.load cannot read all that np.save makes of these
        padded = padded.view(f"V{padded.itemsize}")
    np.save(results / f"{case['name']}.npy", padded)


def try_onnxruntime(golden: Path, case: Case, results: Path) -> None:
    try:
        write_result("onnxruntime", golden, case, results)
    except Exception as refusal:  # noqa: BLE001 (its errors have no narrower class in common)
        sys.exit(f"  {case['name']}: {str(refusal).rpartition('Status Message: ')[2]}")


def write_onnxruntime_results(golden: Path, results: Path) -> None:
    """Gives each case a process of its own. One that crashes or is refused leaves no result."""
    import onnx  # noqa: F401 (once, and not in every process)
    import onnxruntime  # noqa: F401

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    forking = multiprocessing.get_context("fork")
    for case in read_cases(golden):
        process = forking.Process(target=try_onnxruntime, args=(golden, case, results))
        process.start()
        process.join(MOST_SECONDS)
        process.kill()  # if it hangs
        process.join()
        if process.exitcode != 0:
            (results / f"{case['name']}.npy").unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernel", choices=KERNELS)
    parser.add_argument("golden", type=Path)
    parser.add_argument("results", type=Path)
    args = parser.parse_args()
    args.results.mkdir(exist_ok=True)
    if args.kernel == "onnxruntime":
        write_onnxruntime_results(args.golden, args.results)
        return
    for case in read_cases(args.golden):
        write_result(args.kernel, args.golden, case, args.results)


if __name__ == "__main__":
    main()
