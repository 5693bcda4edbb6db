"""The arrays that the manual's examples use."""

import io

import numpy as np

from oracle import Array, saved


def example_files() -> dict[str, bytes]:
    grid = np.arange(1, 13, dtype="f4").reshape(3, 4)
    golden = np.pad(np.arange(8 * 20, dtype="f4").reshape(8, 20) / 4, 2, "reflect")
    got = golden.copy()
    got[:, -2:] = golden[:, -3:-5:-1]  # a kernel that repeats the edge on one side
    arrays: dict[str, Array] = {
        "in": grid,
        "want": np.pad(grid, 2, "edge"),
        "row": np.array([1, 4, 9, 2]),
        "wall": np.array([70, 80, 90], "f4"),
        "image": np.full((2, 2, 3), 9, "u1"),
        "orange": np.array([255, 165, 0], "u1"),
        "volume": (np.arange(20 * 35 * 11) % 251).astype("u1").reshape(20, 35, 11),
        "kernel": got,
        "golden": golden,
        "scans/ankle": np.arange(5 * 20 * 18, dtype="i2").reshape(5, 20, 18),
        "scans/left/knee": np.arange(9 * 12 * 30, dtype="i2").reshape(9, 12, 30),
        "tokens/a": np.array([11, 12, 13]),
        "tokens/b": np.array([21]),
        "tokens/c": np.array([31, 32, 33, 34, 35]),
        "features/train/0": np.ones((5, 2), "f4"),
        "features/train/1": np.ones((7, 2), "f4"),
        "features/test/0": np.ones((3, 2), "f4"),
    }
    archive = io.BytesIO()
    np.savez(archive, x=grid, y=grid > 6, labels=np.array([0, 1, 0]))
    return {f"{name}.npy": saved(array) for name, array in arrays.items()} | {"data.npz": archive.getvalue()}
