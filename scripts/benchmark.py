"""Times tpad against cp, NumPy and PyTorch, checks its outputs against NumPy's, and
prints Markdown tables. The scale section needs about 11 GiB of disk and 12 GiB of RAM."""

import argparse
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

import binary
from benchmark_cliffs import cliffs
from benchmark_datasets import datasets
from benchmark_hints import hints
from benchmark_reruns import reruns
from benchmark_results import results
from benchmark_run import run
from benchmark_sweep import sweep
from benchmark_tiles import tiles
from chart import draw
from measure import MEMORY_LIMIT, Action, Bench, held_to, make_input, print_table, process, require_same, shell
from oracle import numpy_pad, spell
from random_jobs import DRAWS

MATRIX = (8192, 8192)
COLUMN = [(0, 0), (0, 1)]


@dataclass
class Workload:
    name: str
    dtype: str
    shape: tuple[int, ...]
    width: Any
    mode: str
    cp_limit: float | None = None
    numpy_floor: float | None = None
    order: str = "C"

    def flags(self) -> str:
        return f"--width '{spell(self.width)}' --mode {self.mode}"

    def numpy(self, source: str = "in.npy", target: str = "out/numpy.npy") -> None:
        np.save(target, numpy_pad(np.load(source, mmap_mode="r"), self.width, self.mode, {}))

    def pytorch(self) -> Action | None:
        """PyTorch pads the last axes only, in few modes, and gives C order."""
        mode = {"constant": "constant", "reflect": "reflect", "wrap": "circular"}.get(self.mode)
        pairs = np.broadcast_to(self.width, (len(self.shape), 2))[::-1].tolist()
        while pairs[-1] == [0, 0]:
            pairs.pop()
        if mode is None or self.order != "C":
            return None

        def run() -> None:
            tensor = torch.from_numpy(np.load("in.npy", mmap_mode="c")).reshape(-1, *self.shape[-len(pairs) :])
            padded = torch.nn.functional.pad(tensor, [width for pair in pairs for width in pair], mode)
            np.save("out/torch.npy", padded.numpy())

        return run


def on_axes(width: int, axes: tuple[int, ...], rank: int) -> list[tuple[int, int]]:
    return [(width, width) if axis in axes else (0, 0) for axis in range(rank)]


REFLECT = Workload("float32 8192x8192, reflect 16", "f4", MATRIX, 16, "reflect", 1, 1)
RGBA = Workload("uint8 (3*2^24) x 3, a constant column", "u1", (3 * 2**24, 3), COLUMN, "constant", 1.5, 4)
MAXIMUM = Workload("float32 8192x8192, maximum 16", "f4", MATRIX, 16, "maximum", 1.5, 1)
WORKLOADS = [
    REFLECT,
    Workload("the same in Fortran order, constant", "f4", MATRIX, 16, "constant", 1, 1, "F"),
    Workload("float32 2048x2048 (16 MiB), reflect 16", "f4", (2048, 2048), 16, "reflect", 1.15),
    Workload("float32 400x400x400, wrap 8", "f4", (400, 400, 400), 8, "wrap", 1, 1),
    Workload("int16 2^27, symmetric 2^20", "i2", (2**27,), 2**20, "symmetric", 1, 1),
    Workload("uint8 1024x224x224x3, reflect 4", "u1", (1024, 224, 224, 3), on_axes(4, (1, 2), 4), "reflect", 1, 1.5),
    Workload("float32 16384x3x32x32, reflect 4", "f4", (16384, 3, 32, 32), on_axes(4, (2, 3), 4), "reflect", 1.25, 2),
    Workload("float32 2^24 x 3, a constant column", "f4", (2**24, 3), COLUMN, "constant", 1.25, 2),
    RGBA,
    Workload("float32 8192x8192, mean 16", "f4", MATRIX, 16, "mean", 1.5, 1),
    MAXIMUM,
    Workload("float32 8192x8192, linear_ramp 256", "f4", MATRIX, 256, "linear_ramp", 1.25, 1),
    Workload("float32 4096x4096, median 16", "f4", (4096, 4096), 16, "median", 8, 3),
]
NEIGHBOURS = [
    Workload("uint8 2^26 x 1, edge 1", "u1", (2**26, 1), on_axes(1, (1,), 2), "edge"),
    Workload("uint8 2^24 x 5, wrap 2", "u1", (2**24, 5), on_axes(2, (1,), 2), "wrap"),
    Workload("int16 2^23 x 7, reflect 3", "i2", (2**23, 7), on_axes(3, (1,), 2), "reflect"),
    Workload("uint8 2^17x28x28, constant 2", "u1", (2**17, 28, 28), on_axes(2, (1, 2), 3), "constant"),
    Workload("uint8 2^15x32x32x3, reflect 4", "u1", (2**15, 32, 32, 3), on_axes(4, (1, 2), 4), "reflect"),
    Workload("float64 2^20 x 17, edge 1", "f8", (2**20, 17), 1, "edge"),
    Workload("float32 3 x 2^23, reflect 1", "f4", (3, 2**23), 1, "reflect"),
    Workload("float32 2^23 x 3, mean 1", "f4", (2**23, 3), 1, "mean"),
]


type Ratios = dict[str, dict[str, float]]  # for each workload, each program's time over cp's


def race_workloads(bench: Bench, title: str, workloads: list[Workload], tpad: str = "tpad") -> Ratios:
    rows, ratios = [], {}
    for w in workloads:
        make_input("in.npy", w.dtype, w.shape, w.order)
        w.numpy(target="want.npy")
        line = f"{tpad} pad in.npy out/tpad.npy {w.flags()}"
        peak = bench.peak(line)
        require_same("out/tpad.npy", "want.npy")
        peers: dict[str, Action] = {"cp": process("cp want.npy out/cp.npy"), "NumPy": w.numpy}
        if pytorch := w.pytorch():
            peers["PyTorch"] = pytorch
        t = bench.race(w.name, line, peers)
        ratios[w.name] = {name: seconds / t["cp"] for name, seconds in t.items() if name != "cp"}
        rows.append(
            [
                w.name,
                f"{1000 * t['tpad']:.0f}",
                held_to(t["tpad"] / t["cp"], at_most=w.cp_limit),
                held_to(t["NumPy"] / t["tpad"], at_least=w.numpy_floor),
                held_to(t["PyTorch"] / t["tpad"]) if "PyTorch" in t else "",
                held_to(peak, at_most=MEMORY_LIMIT),
            ]
        )
    print_table(title, ["workload", "ms", "tpad / `cp`", "NumPy / tpad", "PyTorch / tpad", "MiB"], rows)
    return ratios


def uncached(bench: Bench) -> None:
    workloads = [replace(w, cp_limit=None, numpy_floor=None) for w in (REFLECT, MAXIMUM)]
    race_workloads(replace(bench, uncached=("in.npy", "want.npy")), "Inputs that are not cached", workloads)


def portable(bench: Bench) -> None:
    """The plain loops, which processors without vector kernels run."""
    os.symlink(binary.build("purego"), "tpad")
    workloads = [replace(RGBA, cp_limit=1.25, numpy_floor=None), replace(MAXIMUM, numpy_floor=None)]
    race_workloads(replace(bench, baseline=None), "Without assembly", workloads, "./tpad")


def pipes(bench: Bench) -> None:
    make_input("in.npy", "f4", MATRIX)
    rows = []
    for mode in ("constant", "edge", "reflect", "symmetric"):
        w = Workload(mode, "f4", MATRIX, 16, mode)
        w.numpy(target="want.npy")
        line = f"cat in.npy | TMPDIR=/nonexistent tpad pad {w.flags()} | cat"  # so a temporary file would fail
        peak = bench.peak(line + " > out/tpad.npy")
        require_same("out/tpad.npy", "want.npy")
        t = bench.race(f"a pipe, {mode}", line, {"cat": shell("cat want.npy | cat | cat")})
        rows.append([mode, held_to(t["tpad"] / t["cat"], at_most=1.25), held_to(peak, at_most=MEMORY_LIMIT)])
    print_table("Pipes", ["mode", "tpad / `cat`", "MiB"], rows)


def small_files(bench: Bench) -> None:
    w = Workload("", "f4", (64, 64), 2, "reflect")
    os.mkdir("many")
    names = [f"{i:04}.npy" for i in range(2000)]
    for name in names:
        make_input(f"many/{name}", w.dtype, w.shape)
    w.numpy("many/0000.npy", "want.npy")
    one, batch = f"tpad pad many/0000.npy out/0000.npy {w.flags()}", f"tpad pad --out-dir out many {w.flags()}"
    script = "import numpy as np; np.save('out/0000.npy', np.pad(np.load('many/0000.npy'), 2, 'reflect'))"

    def loop() -> None:
        for name in names:
            np.save(f"out/{name}", np.pad(np.load(f"many/{name}"), 2, "reflect"))

    rows = []
    for name, line, peer, floor in (
        ("one file, against a Python process", one, process(f'{sys.executable} -c "{script}"'), 30),
        ("2,000 files, against a NumPy loop", batch, loop, 2.5),
    ):
        peak = bench.peak(line)
        for made in os.listdir("out"):
            require_same(f"out/{made}", "want.npy")
        t = bench.race(name, line, {"NumPy": peer}, 3 * bench.runs)
        rows.append(
            [
                name,
                f"{1000 * t['tpad']:.1f}",
                held_to(t["NumPy"] / t["tpad"], at_least=floor),
                held_to(peak, at_most=MEMORY_LIMIT),
            ]
        )
    print_table("Small files", ["float32 64x64, reflect 2", "ms", "NumPy / tpad", "MiB"], rows)


def compare(bench: Bench) -> None:
    np.save("near.npy", make_input("in.npy", "f4", MATRIX) * np.float32(1 + 2**-20))
    shutil.copy("in.npy", "same.npy")

    def allclose() -> None:
        if not np.allclose(np.load("near.npy", mmap_mode="r"), np.load("in.npy", mmap_mode="r"), 1e-5, 1e-8):
            raise AssertionError("NumPy finds a difference")

    rows = []
    for name, line, peer in (
        ("equal, against `cmp`", "tpad compare same.npy in.npy", process("cmp same.npy in.npy")),
        (
            "every cell off within a tolerance, against `np.allclose`",
            "tpad compare near.npy in.npy --rtol 1e-5 --atol 1e-8",
            allclose,
        ),
    ):
        t = bench.race(name, line, {"peer": peer})
        rows.append(
            [
                name,
                f"{1000 * t['tpad']:.0f}",
                held_to(t["tpad"] / t["peer"], at_most=0.5),
                held_to(bench.peak(line), at_most=MEMORY_LIMIT),
            ]
        )
    print_table("Compare", ["two float32 8192x8192 files", "ms", "tpad / peer", "MiB"], rows)


def scale(bench: Bench) -> None:
    """The same jobs on 256 MiB and on ten times that."""
    pad = "tpad pad in.npy out/x.npy --width"
    jobs: dict[str, dict[str, str]] = {
        "(n,)": {"pad (n,), reflect": f"{pad} 16 -m reflect", "pad (n,), mean": f"{pad} 16 -m mean"},
        "(2, n)": {
            "pad (2, n), reflect": f"{pad} '0;16' -m reflect",
            "pad (2, n), mean on both axes": f"{pad} '1,0;16' -m mean",
        },
        "matrix": {
            "pad a matrix, reflect": f"{pad} 16 -m reflect",
            "pad a matrix, linear_ramp": f"{pad} 16 -m linear_ramp",
            "pad from a pipe, reflect": "cat in.npy | tpad pad - out/x.npy -w 16 -m reflect",
            "pad from a pipe, wrap": "cat in.npy | tpad pad - out/x.npy -w 16 -m wrap",
            "pad with a mask": "tpad pad in.npy out/x.npy --multiple 1000 --mask out/mask.npy",
            "crop": "tpad crop in.npy out/x.npy -w 16",
            "stack": "tpad stack in.npy -o out/x.npy --multiple 1000",
            "pad a .npz": "tpad pad in.npz out/x.npz -w 16 -m edge",
            "compare Fortran with C": "tpad compare fortran.npy in.npy",
        },
    }
    found: dict[str, list[tuple[float, float]]] = {}
    for cells, side in ((2**26, 8192), (10 * 2**26, 25905)):
        for kind, shape in {"(n,)": (cells,), "(2, n)": (2, cells // 2), "matrix": (side, side)}.items():
            array = make_input("in.npy", "f4", shape)
            if kind == "matrix":
                np.save("fortran.npy", np.asfortranarray(array))
                np.savez("in.npz", array)
            del array
            for name, line in jobs[kind].items():
                found.setdefault(name, []).append((bench.race(name, line, {}, 3)["tpad"], bench.peak(line)))
    rows = [
        [name, f"{small[0]:.2f}", f"{large[0]:.2f}", f"{small[1]:.0f}", held_to(large[1], at_most=MEMORY_LIMIT)]
        for name, (small, large) in found.items()
    ]
    print_table("Scale", ["float32", "s at 256 MiB", "s at 2.5 GiB", "MiB at 256 MiB", "MiB at 2.5 GiB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    sections: dict[str, Callable[[Bench], object]] = {
        "pad": lambda bench: draw(race_workloads(bench, "Padding", WORKLOADS), chart),
        "neighbours": lambda bench: race_workloads(bench, "Neighbouring shapes", NEIGHBOURS),
        "cliffs": cliffs,
        "sweep": lambda bench: sweep(bench, args.seed, args.cases, args.commands),
        "uncached": uncached,
        "portable": portable,
        "pipes": pipes,
        "small": small_files,
        "compare": compare,
        "hints": hints,
        "tiles": tiles,
        "results": results,
        "run": run,
        "scale": scale,
        "datasets": datasets,
        "reruns": reruns,
    }
    parser.add_argument("sections", nargs="*", choices=sections, help="default: all")
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--seed", type=int, default=0, help="of the sweep's random jobs")
    parser.add_argument("--cases", type=int, default=20, help="how many jobs of each command the sweep tries")
    parser.add_argument("--commands", nargs="+", choices=DRAWS, default=list(DRAWS), help="that the sweep tries")
    parser.add_argument("--dir", type=Path, default=binary.ROOT / ".build", help="a folder on the disk to measure")
    parser.add_argument("--chart", type=Path, default=binary.ROOT / ".build" / "benchmark.png")
    parser.add_argument("--baseline", help="a commit, or another tpad binary, to time side by side with this one")
    args = parser.parse_args()
    if args.cases < 1 or args.runs < 1:
        parser.error("--cases and --runs must be at least 1")
    bench = Bench(args.runs, binary.earlier(args.baseline) if args.baseline else None)
    chart = args.chart.resolve()
    os.environ["PATH"] = f"{binary.build().parent}{os.pathsep}{os.environ['PATH']}"
    print(f"{platform.platform()}, {os.cpu_count()} cores, NumPy {np.__version__}, PyTorch {torch.__version__}")
    parent = args.dir.resolve()
    for name in args.sections or sections:
        with tempfile.TemporaryDirectory(dir=parent) as folder:
            os.chdir(folder)
            sections[name](bench)
            os.chdir(parent)
    if bench.baseline:
        print_table("Against the baseline", ["workload", "time / baseline"], bench.against_baseline)


if __name__ == "__main__":
    main()
