"""Runs a pad on a fixture set: python3 harness.py GOLDEN RESULTS. Put your own in place of my_pad."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np


def my_pad(x: Any, pad_width: list[list[int]], mode: str) -> Any:
    for axis, (before, after) in enumerate(pad_width):
        cells = np.arange(-before, x.shape[axis] + after)
        x = np.take(x, cells, axis, mode="clip" if mode == "edge" else "wrap")
    return x


golden, results = map(Path, sys.argv[1:])
results.mkdir(exist_ok=True)
for case in json.loads((golden / "manifest.json").read_text())["cases"]:
    padded = my_pad(np.load(golden / case["input"]), case["pad_width"], case["mode"])
    np.save(results / f"{case['name']}.npy", padded)
