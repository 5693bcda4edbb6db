"""Regenerates a fixture set for `tpad compare --fixtures`, or checks that it is current.

Without --cases this is tpad's own set, and the arrays of the manual's examples. See docs/fixtures.md for making yours.
"""

import argparse
import json
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np

from examples import example_files
from fixture_cases import Fixture, all_fixtures, from_pad
from oracle import MODES, OPTIONS, Pad, saved

TESTDATA = Path(__file__).resolve().parent.parent / "testdata"
MANIFEST = "manifest.json"


def read_case(entry: Any, folder: Path) -> Fixture:
    required = {"name", "input", "pad_width"}
    if not isinstance(entry, dict) or not required <= entry.keys():
        raise ValueError(f"it needs {', '.join(sorted(required))}")
    if unknown := entry.keys() - required - {"mode"} - OPTIONS.keys():
        raise ValueError(f"unknown key {min(unknown)!r}")
    if not re.fullmatch(r"\w[\w.+-]*", str(entry["name"])):
        raise ValueError("its name becomes a file's, so it takes only letters, digits and _ . + -")
    mode = entry.get("mode", "constant")
    if isinstance(mode, str) and mode not in MODES:
        raise ValueError(f"unknown mode {mode!r}; the modes are {', '.join(MODES)}")
    path = folder / entry["input"]
    array = np.load(path)
    if not isinstance(array, np.ndarray):
        raise TypeError(f"{path} is not a .npy file")
    options = {name: entry[name] for name in OPTIONS if name in entry}
    return from_pad(str(entry["name"]), path.stem, Pad(array, entry["pad_width"], mode, options))


def read_cases(path: Path) -> list[Fixture]:
    """Reads a JSON list of np.pad calls, whose inputs lie relative to it."""
    entries = json.loads(path.read_bytes())
    if not isinstance(entries, list) or not entries:
        raise ValueError(f"{path} is not a list of cases")
    fixtures = []
    for number, entry in enumerate(entries, 1):
        try:
            fixtures.append(read_case(entry, path.parent))
        except (OSError, EOFError, ArithmeticError, TypeError, ValueError) as error:
            raise ValueError(f"{path}: case {number}: {error}") from error
    return fixtures


def render(fixtures: list[Fixture]) -> dict[str, bytes]:
    """Every file of the set, by name."""
    files: dict[str, bytes] = {}
    lines = []
    for f in fixtures:
        case = {"name": f.name, "input": f"{f.input_name}.in.npy", "args": f.args, "want": f"{f.name}.want.npy"}
        if case["want"] in files:
            raise ValueError(f"two cases are named {f.name}")
        for name, array in {str(case["input"]): f.array, str(case["want"]): f.want, **f.files}.items():
            if files.setdefault(name, saved(array)) != saved(array):
                raise ValueError(f"two different arrays would both be stored as {name}")
        lines.append(json.dumps(case, ensure_ascii=False))
    cases = ",\n  ".join(lines)
    files[MANIFEST] = f'{{"version": 1, "generator": "numpy {np.__version__}", "cases": [\n  {cases}\n]}}\n'.encode()
    return files


def leftovers(folder: Path, files: dict[str, bytes]) -> list[str]:
    """What an earlier run stored for cases that are gone. Other files are not ours."""
    manifest = folder / MANIFEST
    try:
        cases = json.loads(manifest.read_bytes())["cases"]
        listed = {case[key] for case in cases for key in ("input", "want")}
    except (OSError, ValueError, KeyError, TypeError):
        return []
    ours = (path.name for pattern in ("*.in.npy", "*.want.npy") for path in folder.glob(pattern))
    return sorted(name for name in ours if name in listed and name not in files)


def update(folder: Path, files: dict[str, bytes], check: bool) -> int:
    stale = [
        name for name, data in files.items() if not (folder / name).is_file() or (folder / name).read_bytes() != data
    ]
    gone = leftovers(folder, files)
    if check:
        for name in stale + gone:
            print(f"stale: {folder / name}")
        print(f"{folder}: {len(stale + gone)} of {len(files)} files are stale")
        return 1 if stale or gone else 0
    for name in stale:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        partial = folder / f"{name}.tmp"
        partial.write_bytes(files[name])
        partial.replace(folder / name)
    for name in gone:
        (folder / name).unlink()
    print(f"{folder}: wrote {len(stale)} of {len(files)} files, removed {len(gone)}")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, help="a JSON list of your own cases")
    parser.add_argument("--out", type=Path, help="the set's folder; needed with --cases")
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 if the set is stale")
    args = parser.parse_args()
    if args.cases and not args.out:
        parser.error("--cases needs --out")
    try:
        fixtures = read_cases(args.cases) if args.cases else all_fixtures()
        status = update(args.out or TESTDATA / "fixtures", render(fixtures), args.check)
        return status if args.out else max(status, update(TESTDATA / "example", example_files(), args.check))
    except (OSError, ValueError) as error:
        print(f"fixtures: error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
