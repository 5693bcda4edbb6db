"""Runs the tpad binary on numbered cases, for the differential runs."""

import argparse
import shlex
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

import numpy as np

import binary
from oracle import Array, saved


class MismatchError(Exception):
    """tpad and its peer disagree."""


class Tpad:
    def __init__(self, command: list[str], folder: Path) -> None:
        self.command, self.folder = command, folder
        self.last: list[str] = []

    def run(self, *args: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        self.last = list(args)
        return subprocess.run([*self.command, *args], cwd=self.folder, input=stdin, capture_output=True, check=False)

    def save(self, name: str, array: Array) -> str:
        (self.folder / name).write_bytes(saved(array))
        return name

    def pad(self, r: Random, array: Array, args: list[str]) -> bytes | str:
        """The output, by way of files, a pipe or an archive; or else the refusal."""
        route, out = r.choice(("file", "file", "pipe", "member")), self.folder / "out.npy"
        out.unlink(missing_ok=True)
        if route == "pipe":
            done = self.run("pad", *args, stdin=saved(array))
        elif route == "member":
            np.savez(self.folder / "in.npz", x=array)
            done = self.run("pad", "in.npz:x", out.name, *args)
        else:
            done = self.run("pad", self.save("in.npy", array), out.name, *args)
        if done.returncode == 0:
            return done.stdout if route == "pipe" else out.read_bytes()
        if done.returncode != 2 or not done.stderr.startswith(b"tpad: ") or out.exists():
            raise MismatchError(f"exit {done.returncode}: {done.stderr.decode()}")
        return done.stderr.decode()


def succeed(tpad: Tpad, *args: str, stdin: bytes = b"") -> bytes:
    done = tpad.run(*args, stdin=stdin)
    if done.returncode != 0:
        raise MismatchError(f"exit {done.returncode}: {done.stderr.decode()}")
    return done.stdout


def expect(got: bytes, want: Array, what: str) -> None:
    if got != saved(want.copy("C")):
        raise MismatchError(f"{what}, {want.dtype} {want.shape}: the bytes differ")


# A check names its outcome, or raises MismatchError.
type Check = Callable[[Random, Tpad], str]


def run_cases(description: str, checks: Sequence[Check]) -> int:
    """Reads the command line, runs the checks in turn, and returns the exit status."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--cases", type=int, default=3000)
    parser.add_argument("--first", type=int, default=0, help="the first case's number, which is its seed")
    parser.add_argument("--tpad", help="the command to test (default: build this checkout)")
    args = parser.parse_args()
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        tpad = Tpad(shlex.split(args.tpad) if args.tpad else [str(binary.build())], Path(folder))
        for number in range(args.first, args.first + args.cases):
            try:
                outcomes[checks[number % len(checks)](Random(number), tpad)] += 1
            except MismatchError as error:
                outcomes["MISMATCH"] += 1
                print(f"case {number}: tpad {shlex.join(tpad.last)}\n  {str(error).strip()}")
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:6} {outcome}")
    return 1 if outcomes["MISMATCH"] else 0
