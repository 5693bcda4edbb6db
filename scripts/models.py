"""Runs the models of docs/run.md through tpad run, with seeded random weights, against NumPy, PyTorch and MONAI.

PyTorch and onnxruntime are in different environments, so each is imported where it is needed:

    scripts/run models numpy pytorch
    scripts/run --env peers models onnx
"""

import argparse
import os
import re
import shlex
import shutil
import sys
import tempfile
import textwrap
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import binary
from driver import MismatchError, Tpad
from oracle import Array, saved

ROUNDING = 1e-5  # of float32 sums, on values of about 1

type Arrays = dict[str, Array]  # by the name of each one's file


def from_manual(start: str) -> str:
    """The Python block of the manual that starts with a text."""
    blocks: list[str] = re.findall(r"```python\n(.*?)```", (binary.ROOT / "docs" / "run.md").read_text(), re.DOTALL)
    found = [block for block in blocks if block.startswith(start)]
    if len(found) != 1:
        raise MismatchError(f"{len(found)} blocks of docs/run.md start with {start!r}")
    return found[0]


def from_help(tpad: Tpad) -> str:
    block = re.search(r"^  import .*\n(?:(?:  .*)?\n)*", tpad.run("run", "--help").stdout.decode(), re.MULTILINE)
    if not block:
        raise MismatchError("the help shows no model")
    return textwrap.dedent(block[0]).rstrip() + "\n"


def edited(program: str, old: str, new: str) -> str:
    if program.count(old) != 1:
        raise MismatchError(f"the model has {old!r} {program.count(old)} times")
    return program.replace(old, new)


def save_inputs(tpad: Tpad, shapes: list[tuple[int, ...]]) -> Arrays:
    rng = np.random.default_rng(0)
    inputs = {f"{i:02}.npy": rng.standard_normal(shape, np.float32) for i, shape in enumerate(shapes)}
    (tpad.folder / "in").mkdir()
    for name, array in inputs.items():
        tpad.save(f"in/{name}", array)
    return inputs


def attempt(tpad: Tpad, flags: str, program: str, *args: str) -> tuple[int, str]:
    """Takes in/ through a Python program to a new out/. It returns the exit status and the standard error."""
    shutil.rmtree(tpad.folder / "out", ignore_errors=True)
    (tpad.folder / "model.py").write_text(program)
    done = tpad.run("run", "in", "--out-dir", "out", *shlex.split(flags), "--", sys.executable, "model.py", *args)
    return done.returncode, done.stderr.decode()


def succeed(tpad: Tpad, flags: str, program: str, *args: str) -> str:
    status, log = attempt(tpad, flags, program, *args)
    if status != 0:
        raise MismatchError(f"exit {status}: {log}")
    return log


def require_outputs(tpad: Tpad, wanted: Arrays, tolerance: float | None = None) -> None:
    """With no tolerance, the bytes must be the same."""
    names = sorted(os.listdir(tpad.folder / "out"))
    if names != sorted(wanted):
        raise MismatchError(f"the outputs are {names}, not {sorted(wanted)}")
    for name, want in wanted.items():
        path = tpad.folder / "out" / name
        got = np.load(path)
        if (got.dtype, got.shape) != (want.dtype, want.shape):
            raise MismatchError(f"{name} is {got.dtype} {got.shape}, not {want.dtype} {want.shape}")
        if tolerance is None and path.read_bytes() != saved(want):
            raise MismatchError(f"{name}: the bytes differ")
        if tolerance is not None and not np.allclose(got, want, rtol=0, atol=tolerance):
            raise MismatchError(f"{name}: cells are off by up to {np.abs(got - want).max():.3g}")


def model_of_the_help(tpad: Tpad) -> None:
    program = from_help(tpad)
    if program != (binary.ROOT / "testdata" / "example" / "model.py").read_text():
        raise MismatchError("the model of the help is not testdata/example/model.py")
    if program != from_manual("import "):
        raise MismatchError("the model of the help is not that of docs/run.md")
    talkative = edited(program, "    y = ", "    print('a batch of', len(x))\n    y = ")
    inputs = save_inputs(tpad, [(5, 7), (700, 900), (130, 64)])  # a batch of the second is more than a pipe holds
    scores = {name: np.stack([-x, x]) for name, x in inputs.items()}
    labels = {name: y.argmax(0).astype(np.uint8) for name, y in scores.items()}
    jobs = {
        "--axis -2,-1 --batch-size 2": scores,
        "--axis -2,-1 --batch-size 3 --size 64 --overlap 16 --blend gaussian --argmax 0": labels,
    }
    for setting in (["PYTHONUNBUFFERED=1"], ["-u", "PYTHONUNBUFFERED"]):
        with_setting = Tpad(["env", *setting, *tpad.command], tpad.folder)
        for flags, wanted in jobs.items():
            for text in (program, talkative):
                try:
                    log = succeed(with_setting, flags, text)
                    require_outputs(tpad, wanted)
                    if ("a batch of" in log) != (text == talkative):
                        raise MismatchError(f"the standard error is {log!r}")
                except MismatchError as error:
                    tpad.last = with_setting.last
                    raise MismatchError(f"under env {shlex.join(setting)}: {error}") from error


def seeded_network(tpad: Tpad, name: str) -> Any:
    """One of networks.py, which is also left where the manual's programs look for it."""
    import torch

    import networks

    torch.manual_seed(0)
    net = getattr(networks, name)().eval().requires_grad_(False)
    torch.save(net.state_dict(), tpad.folder / f"{name.lower()}.pt")
    shutil.copy(networks.__file__, tpad.folder)
    return net


def volumes_against_monai(tpad: Tpad) -> None:
    import torch
    from monai.inferers.utils import sliding_window_inference

    net = seeded_network(tpad, "UNet")
    wanted = {}
    for name, x in save_inputs(tpad, [(1, 40, 37, 29), (1, 11, 30, 16), (1, 16, 16, 16)]).items():
        with warnings.catch_warnings(action="ignore"):  # about its way of indexing
            found: Any = sliding_window_inference(torch.from_numpy(x[None]), 16, 4, net, 0.25, "gaussian")
        wanted[name] = found[0].numpy()
    flags = "--size 16 --overlap 4 --axis -3,-2,-1 --align center --batch-size 4 --blend gaussian"
    succeed(tpad, flags, from_manual("# unet.py"))
    require_outputs(tpad, wanted, ROUNDING)

    succeed(tpad, f"{flags} --argmax 0", from_manual("# unet.py"))
    for name, scores in wanted.items():  # rounding may decide a near tie either way
        labels = np.load(tpad.folder / "out" / name)
        if (labels.dtype, labels.shape) != (np.uint8, scores.shape[1:]):
            raise MismatchError(f"{name} is {labels.dtype} {labels.shape}")
        if (scores.max(0) - np.take_along_axis(scores, labels[None], 0)).max() > 2 * ROUNDING:
            raise MismatchError(f"{name}: a label is not that of the best score")


def save_sequences(tpad: Tpad, shortest: int) -> Arrays:
    """They have every remainder by 4, and leave the last batch of 8 short."""
    lengths = [*np.random.default_rng(0).integers(shortest, 90, 25).tolist(), *range(shortest, shortest + 4)]
    return save_inputs(tpad, [(length, 6) for length in lengths])


def sequences_with_masks(tpad: Tpad) -> None:
    import torch

    net = seeded_network(tpad, "Encoder")
    inputs = save_sequences(tpad, 1)
    wanted = {name: net(torch.from_numpy(x[None]), torch.ones(1, len(x)))[0].numpy() for name, x in inputs.items()}
    flags = "--axis 0 --batch-size 8 --sort length --multiple 4 --send mask --scale 1/4"
    succeed(tpad, flags, from_manual("# encoder.py"))
    require_outputs(tpad, wanted, ROUNDING)


def sequences_with_lengths(tpad: Tpad) -> None:
    import torch

    net = seeded_network(tpad, "Subsampler")
    inputs = save_sequences(tpad, 7)  # the fewest cells that give a frame
    wanted = {name: net(torch.from_numpy(x[None]), len(x))[0][0].numpy() for name, x in inputs.items()}
    program = from_manual("# encoder.py").replace("Encoder", "Subsampler").replace("encoder", "subsampler")
    program = edited(program.replace("mask", "lengths"), "y = net", "y, lengths = net")
    program = edited(
        program,
        "    results.flush()",
        "    np.save(types.SimpleNamespace(write=results.write), lengths.numpy())\n    results.flush()",
    )
    succeed(tpad, "--axis 0 --batch-size 8 --sort length --send lengths --receive lengths", program)
    require_outputs(tpad, wanted, ROUNDING)


def save_convolution(path: Path, weights: Array, shape: tuple[int, ...]) -> None:
    """An ONNX model that takes one shape alone."""
    from onnx import TensorProto, helper, numpy_helper  # type: ignore[import-not-found]

    graph = helper.make_graph(
        [helper.make_node("Conv", ["x", "w"], ["y"], pads=[1, 1, 1, 1])],
        "convolution",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, (shape[0], len(weights), *shape[2:]))],
        [numpy_helper.from_array(weights, "w")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 19)], ir_version=9)
    path.write_bytes(model.SerializeToString())


def fixed_batch_size(tpad: Tpad) -> None:
    """A halo of 1 covers a 3x3 kernel, and so do zeros round an item. So both give the whole image's result."""
    weights = np.random.default_rng(1).standard_normal((2, 3, 3, 3), np.float32) / 5
    wanted = {}
    for name, x in save_inputs(tpad, [(3, 40, 33), (3, 9, 20), (3, 28, 28), (3, 1, 1), (3, 15, 40)]).items():
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(x, ((0, 0), (1, 1), (1, 1))), (3, 3), (1, 2))
        wanted[name] = np.einsum("chwij,ocij->ohw", windows, weights)
    program = from_manual("# exported.py")
    for side, cut in ((16, "--size 16 --halo 1"), (40, "--shape 40,40")):
        save_convolution(tpad.folder / "net.onnx", weights, (4, 3, side, side))
        flags = f"{cut} --axis -2,-1 --batch-size 4"
        succeed(tpad, f"{flags} --full-batches", program, "net.onnx")
        require_outputs(tpad, wanted, ROUNDING)
        status, log = attempt(tpad, flags, program, "net.onnx")
        if status != 2 or "invalid dimensions" not in log or "exited with status 1" not in log:
            raise MismatchError(f"the model should refuse a short batch, but tpad exits with {status}: {log}")


CHECKS: dict[str, list[Callable[[Tpad], None]]] = {
    "numpy": [model_of_the_help],
    "pytorch": [volumes_against_monai, sequences_with_masks, sequences_with_lengths],
    "onnx": [fixed_batch_size],
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("libraries", nargs="+", choices=CHECKS)
    parser.add_argument("--tpad", help="the command to test (default: build this checkout)")
    args = parser.parse_args()
    command = shlex.split(args.tpad) if args.tpad else [str(binary.build())]
    status = 0
    for check in (check for library in args.libraries for check in CHECKS[library]):
        with tempfile.TemporaryDirectory() as folder:
            tpad = Tpad(command, Path(folder))
            try:
                check(tpad)
                print(f"passed {check.__name__}")
            except MismatchError as error:
                print(f"FAILED {check.__name__}: tpad {shlex.join(tpad.last)}\n  {str(error).strip()}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
