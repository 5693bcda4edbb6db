"""tpad's own fixture set: small cases whose results come from NumPy and PyTorch."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from oracle import COPY_MODES, MODES, STATISTICS, Array, Pad


@dataclass
class Fixture:
    name: str
    input_name: str
    array: Array
    args: list[str]
    want: Array
    files: dict[str, Array] = field(default_factory=dict)  # those that args name


def from_pad(name: str, input_name: str, pad: Pad) -> Fixture:
    return Fixture(name, input_name, pad.array, pad.args(name), pad.expected(), pad.fill_files(name))


def sample(dtype: Any, shape: tuple[int, ...], order: Any = "C") -> Array:
    """Irregular values, made by arithmetic so that no generator's version matters."""
    values = (np.arange(int(np.prod(shape))) * 37 + 11) % 101
    kind = np.dtype(dtype).kind
    numbers: Array = {
        "b": values % 3 == 0,
        "i": values - 50,
        "f": values / 7 - 6,
        "c": values / 7 - 1j * (values % 9),
    }.get(kind, values)
    return np.asarray(numbers.astype(dtype).reshape(shape), order=order)


def every_mode() -> Iterator[Fixture]:
    inputs = {
        "f4": sample("<f4", (4, 5)),
        "f8-fortran": sample(">f8", (3, 4, 2), "F"),
        "f2": sample("<f2", (4, 5)),
        "c8": sample("<c8", (3, 4)),
        "i2": sample(">i2", (4, 5)),
        "u1": sample("u1", (4, 5)),
        "bool": sample("?", (3, 4)),
    }
    for label, array in inputs.items():
        width = [(2, 1), (1, 3), (0, 2)][: array.ndim]
        copies_once = label in ("f4", "f8-fortran")  # the copy modes see only the item size
        for mode in MODES if copies_once else ("linear_ramp", *STATISTICS):
            yield from_pad(f"{mode}-{label}", label, Pad(array, width, mode))
        yield from_pad(f"odd-{label}", label, Pad(array, (9, 2), "reflect", {"reflect_type": "odd"}))


def arguments() -> Iterator[Fixture]:
    f4, i2 = sample("<f4", (4, 5)), sample(">i2", (4, 5))
    pads = {
        "value-table": Pad(f4, 1, options={"constant_values": [(1, 2.5), (-3, float("inf"))]}),
        "value-nan": Pad(f4, (0, 1), options={"constant_values": float("nan")}),
        "ramp-short-form": Pad(f4, 7, "linear_ramp", {"end_values": (0.1, 0.1)}),
        "ramp-long-form": Pad(f4, 7, "linear_ramp", {"end_values": [(0.1, 0.1), (0.1, 0.1)]}),
        "stat-length": Pad(f4, 2, "median", {"stat_length": [(1, 2), (3, 9)]}),
        "odd-symmetric": Pad(f4, (3, 14), "symmetric", {"reflect_type": "odd"}),
        "axis": Pad(f4, [(1, 0), (0, 2)], "wrap", axes=(-1, 0)),
        "mode-per-side": Pad(f4, 2, [("constant", "edge"), ("wrap", "mean")], {"constant_values": 9}),
        "crop-then-mean": Pad(f4, [(-1, 2), (1, -2)], "mean"),
        "fill-profiles": Pad(f4, 1, fills={(0, 0): sample("<f8", (5,)), (1, 1): sample("<i4", (4,))}),
        "fill-each-cell": Pad(f4, 2, "edge", fills={(1, 0): sample("<f4", (4, 2))}),
    }
    for name, pad in pads.items():
        yield from_pad(name, "f4", pad)
    for mode in COPY_MODES:
        yield from_pad(f"wide-{mode}", "i2", Pad(i2, [(11, 0), (3, 17)], mode))
    yield from_pad("ramp-zero-step", "edges", Pad(np.array([[55], [0]]), [(0, 0), (11, 0)], "linear_ramp"))
    yield from_pad("mean-pairwise", "long-f4", Pad(sample("<f4", (2, 300)), [(0, 0), (1, 1)], "mean"))
    yield from_pad("mean-buffered", "long-f2", Pad(sample("<f2", (8300,)), 1, "mean"))
    centred = ["--multiple", "4", "--align", "center"]
    yield Fixture("multiple-centred", "f4", f4, centred, np.pad(f4, [(0, 0), (1, 2)]))
    cut = ["--shape", "6,3", "--align", "end", "--allow-crop"]
    yield Fixture("shape-cropped", "f4", f4, cut, np.pad(f4[:, 2:], [(2, 0), (0, 0)]))


def formats() -> Iterator[Fixture]:
    import ml_dtypes

    record = [("id", ">u2"), (("a title", "it's"), [("é", "<f4", (2,)), ("tag", "S2")])]
    cases: dict[str, tuple[Array, Any]] = {
        "u8": (sample("<u8", (3,)), 2**64 - 1),
        "c16": (sample(">c16", (3,)), 1 + 2j),
        "bytes": (sample("S3", (3,)), "a,b"),
        "unicode": (sample(">U5", (3,)), "[né]"),
        "datetime": (sample("<M8[D]", (3,)), "2024-03-01"),
        "timedelta": (sample(">m8[25us]", (3,)), "NaT"),
        "record": (np.ones(3, record), 7),
        "version-3": (np.ones(2, [("温度", "<f4")]), 2),
        "scalar": (sample("<i4", ()), 1),
        "no-cells": (sample("<i4", (0, 2)), 5),
    }
    for label, (array, value) in cases.items():
        yield from_pad(f"constant-{label}", label, Pad(array, (1, 2), options={"constant_values": value}))
    for label in ("unicode", "record"):
        yield from_pad(f"default-{label}", label, Pad(cases[label][0], 1))
    yield from_pad("maximum-datetime", "datetime", Pad(cases["datetime"][0], 1, "maximum"))
    yield from_pad("odd-timedelta", "timedelta", Pad(cases["timedelta"][0], 4, "reflect", {"reflect_type": "odd"}))
    yield from_pad("wrap-void", "void", Pad(sample("u1", (15,)).view("V5"), 2, "wrap"))
    yield from_pad(
        "version-2", "version-2", Pad(np.ones(1, [(f"{i}" + "x" * 700, "u1") for i in range(100)]), 1, "edge")
    )
    half = sample("<f4", (4,)).astype(ml_dtypes.bfloat16)
    padded = np.pad(half, 1, constant_values=(-np.inf, 0.1))
    args = ["--width", "1", "--value", "-inf,0.1", "--view", "bfloat16"]
    yield Fixture("constant-bfloat16", "bfloat16", half.view("V2"), args, padded.view("V2"))


def pytorch() -> Iterator[Fixture]:
    import torch

    layers = {"Constant": "constant", "Reflection": "reflect", "Replication": "replicate", "Circular": "circular"}
    for dims in (1, 2, 3):
        array, label = sample("<f4", (1, 2, 3, 4, 5)[: 2 + dims]), f"torch-{dims}d"
        widths = (1, 2, 2, 0, 0, 1)[: 2 * dims]
        for name, mode in layers.items():
            value = (3.5,) if name == "Constant" else ()
            layer = getattr(torch.nn, f"{name}Pad{dims}d")(widths, *value)
            args = ["--torch-width", ",".join(map(str, widths)), "--mode", mode, *(["--value", "3.5"] if value else [])]
            yield Fixture(f"{name}Pad{dims}d", label, array, args, layer(torch.from_numpy(array)).numpy())
            if dims == 2:
                want = torch.nn.functional.pad(torch.from_numpy(array), (-2, 2, 1, -1), mode).numpy()
                yield Fixture(f"negative-{mode}", label, array, ["--torch-width", "-2,2,1,-1", "--mode", mode], want)


def all_fixtures() -> list[Fixture]:
    return [*every_mode(), *arguments(), *formats(), *pytorch()]
