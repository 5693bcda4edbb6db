"""The differential run for results that differ from their outputs, and for the tiles that a mask keeps."""

import io
import math
import re
import shlex
import shutil
import sys
from fractions import Fraction
from itertools import compress
from random import Random
from typing import Any

import numpy as np

from driver import MismatchError, Tpad, expect, run_cases, succeed
from oracle import COPY_MODES, Array, saved, spell
from random_cases import NUMBERS, OTHERS, REALS, in_any_order, random_dtype, random_values
from result_cases import (
    ALIGNS,
    Cutting,
    change_flags,
    random_axes,
    random_cutting,
    random_layout,
    random_mask,
    random_scales,
    random_scores,
    random_trim,
)
from result_oracle import (
    Change,
    cut_aligned,
    holes,
    join,
    kept_tiles,
    labels,
    lead_for,
    origins,
    reordered,
    uncut,
    unpad,
)
from tile_oracle import BLENDS, file_names, is_rounded_from, stacked

LARGE_SHAPES = ((200_000,), (500, 600), (60, 70, 64), (3, 400, 400), (400, 400, 3))
LARGE_SHARE = 0.03


def start_afresh(tpad: Tpad) -> None:
    shutil.rmtree(tpad.folder)
    tpad.folder.mkdir()


def random_shape(r: Random) -> tuple[int, ...]:
    rank = r.randint(1, 3)
    return tuple(r.randint(1, (60, 24, 10)[rank - 1]) for _ in range(rank))


class Undo:
    """The results of a recorded job, as a file, a pipe or a folder, and the ways to take them back."""

    def __init__(self, r: Random, tpad: Tpad, names: list[str], results: Array | dict[str, Array]) -> None:
        self.r, self.tpad, self.names = r, tpad, names
        self.source, self.stdin = "results", b""
        if isinstance(results, dict):
            for name, result in results.items():
                (tpad.folder / "results" / name).parent.mkdir(parents=True, exist_ok=True)
                tpad.save(f"results/{name}", result)
        elif r.random() < 0.3:
            self.source, self.stdin = "-", saved(results)
        else:
            self.source = tpad.save("results.npy", results)

    def run(self, *flags: str) -> list[bytes]:
        targets = [["--out-dir", "back", "--replace"], ["-o", f"back/{self.names[0]}"], ["-o", "-"]]
        target = self.r.choice(targets) if len(self.names) == 1 else targets[0]
        (self.tpad.folder / "back").mkdir(exist_ok=True)
        output = succeed(self.tpad, "undo", "job.json", self.source, *target, *flags, stdin=self.stdin)
        return [output] if "-" in target else [(self.tpad.folder / "back" / name).read_bytes() for name in self.names]

    def refusal(self, *flags: str) -> str:
        """The error, or nothing if the results fit."""
        folder = self.tpad.folder / "tried"
        shutil.rmtree(folder, ignore_errors=True)
        done = self.tpad.run("undo", "job.json", self.source, "--out-dir", "tried", *flags, stdin=self.stdin)
        if done.returncode == 0:
            return ""
        if done.returncode != 2 or not done.stderr.startswith(b"tpad: ") or any(folder.rglob("*.npy")):
            raise MismatchError(f"exit {done.returncode}, or a file was written: {done.stderr.decode()}")
        return done.stderr.decode()

    def check_hints(self, *flags: str) -> None:
        """Whatever an error says to add must make the results fit."""
        error = self.refusal(*flags)
        for hint in re.findall(r"add (--(?:scale|trimmed|pooled|axis).*?)(?:; |$)", error, re.MULTILINE):
            second = self.refusal(*flags, *shlex.split(hint))
            if second and "fits in two ways" not in second:
                raise MismatchError(f"{error}  but then: {second}")

    def check_labels(self, flags: list[str], axes: list[int], scores: list[Array], are_holes: list[Array]) -> str:
        if not axes or scores[0].dtype.kind not in "biuf":
            return ""
        axis, value = self.r.choice(axes), self.r.choice((0, 1, 255, 256, 70_000, 2**32))
        outputs = self.run(*flags, f"--argmax={axis - self.r.choice((0, scores[0].ndim))}", f"--value={value}")
        for output, array, is_hole in zip(outputs, scores, are_holes, strict=True):
            expect(output, labels(array, axis, is_hole, value), "the labels")
        return ", and its argmax"


def random_value(r: Random, dtype: np.dtype[Any]) -> tuple[int, list[str]]:
    value = r.choice((0, 1, 99)) if dtype.kind in "iufc" else 0
    return value, ["--value", str(value)] if value else []


type Tiled = tuple[list[Array], list[bool], bool]  # the tiles, which of them are kept, and whether each is a file


def tile(r: Random, tpad: Tpad, array: Array, cutting: Cutting) -> Tiled:
    """Checks the tiles and their origins. It returns all the tiles, which were kept, and whether they are files."""
    start_afresh(tpad)
    mode = r.choice(("constant", *COPY_MODES))
    tiles = cut_aligned(array, cutting.cuts, mode)
    flags, kept = [*cutting.flags, "--mode", mode, "--record", "job.json"], [True] * len(tiles)
    if r.random() < 0.6:
        mask, percent = random_mask(r, cutting.cuts), r.choice(("0", "0", "10", "12.5", "25", "50", "100"))
        flags += ["--where", tpad.save("mask.npy", mask), *([] if percent == "0" else ["--cover", f"{percent}%"])]
        kept = kept_tiles(mask, cutting.cuts, Fraction(percent) / 100)
    want = list(compress(tiles, kept))
    are_files = tiles[0].shape != tiles[-1].shape or (len(want) < 500 and r.random() < 0.35)
    target = ["--out-dir", "tiles"] if are_files else ["-o", r.choice(("-", "tiles.npy"))]
    flags += [*target, "--origins", "at" if are_files else "at.npy"]
    source = tpad.save("in.npy", array) if are_files or r.random() < 0.7 else "-"
    stdin = saved(array) if source == "-" else b""
    if not want and not are_files:
        if tpad.run("tile", source, *flags, stdin=stdin).returncode != 2:
            raise MismatchError("no tile is kept, but there is no error")
        return tiles, kept, are_files
    output = succeed(tpad, "tile", source, *flags, stdin=stdin)
    expect(
        (tpad.folder / ("at/in.npy" if are_files else "at.npy")).read_bytes(), origins(cutting.cuts)[kept], "origins"
    )
    if not are_files:
        expect(output or (tpad.folder / "tiles.npy").read_bytes(), stacked(want), "the tiles")
        return tiles, kept, are_files
    paths = sorted(tpad.folder.glob("tiles/in/*"))
    if [path.name for path in paths] != file_names(len(want)):
        raise MismatchError(f"the files are not those of {len(want)} tiles")
    for path, wanted in zip(paths, want, strict=True):
        expect(path.read_bytes(), wanted, f"tile {path.name}")
    return tiles, kept, are_files


def undo_of_tiles(r: Random, tpad: Tpad, results: list[Array], *, are_files: bool) -> Undo:
    name = "in.npy" if (tpad.folder / "in.npy").exists() else "stdin.npy"
    if not are_files:
        return Undo(r, tpad, [name], in_any_order(r, stacked(results)))
    pairs = zip(file_names(len(results)), results, strict=True)
    return Undo(r, tpad, [name], {f"in/{file}": in_any_order(r, result) for file, result in pairs})


def cut_random_array(r: Random, tpad: Tpad, *, is_changed: bool) -> tuple[tuple[int, ...], Cutting, Tiled]:
    """Tiles an array, which is large now and then. Returns its shape, how it was cut, and what came of that."""
    is_large = r.random() < LARGE_SHARE
    shape = r.choice(LARGE_SHAPES) if is_large else random_shape(r)
    cutting = random_cutting(r, shape, is_large=is_large, is_changed=is_changed)
    return shape, cutting, tile(r, tpad, in_any_order(r, random_values(r, random_dtype(r, NUMBERS), shape)), cutting)


def after_tile(r: Random, tpad: Tpad) -> str:
    shape, cutting, (tiles, kept, are_files) = cut_random_array(r, tpad, is_changed=True)
    is_large = shape in LARGE_SHAPES
    if not any(kept):
        return "tile: none kept"

    blend = r.choice(BLENDS)
    dtype = random_dtype(r, NUMBERS * 2 + OTHERS if blend == "crop" else REALS)
    layout = random_layout(r, len(shape), cutting.chosen, 300 if math.prod(shape) < 100 else 5)
    changes = {axis: cutting.cuts[axis].change for axis in cutting.chosen}
    shapes = [layout.shape({axis: c.length(t.shape[axis]) for axis, c in changes.items()}) for t in tiles]
    results = [random_scores(r, dtype, s) if is_kept else None for s, is_kept in zip(shapes, kept, strict=True)]
    present = [result for result in results if result is not None]
    undo = undo_of_tiles(r, tpad, present, are_files=are_files)
    flags = [*layout.flags, *change_flags(r, list(changes.values())), "--blend", blend]
    if not all(c.scales_whole() for c in cutting.cuts):
        if "--scale" not in undo.refusal(*flags):
            raise MismatchError("the tiles fall between cells, but the scale is not refused")
        return "tile: scale refused"

    cuts = [uncut(n) if a is None else cutting.cuts[a] for a, n in zip(layout.sources, layout.channels, strict=True)]
    value, value_flags = random_value(r, dtype)
    (output,) = undo.run(*flags, *value_flags)
    ordered = reordered(results, cutting.cuts, [axis for axis in layout.sources if axis is not None])
    got, is_hole = np.load(io.BytesIO(output)), holes(ordered, cuts, blend)
    with np.errstate(all="ignore"):
        want = join(ordered, cuts, blend)
        if dtype != "V5":
            want[is_hole] = value
        if blend == "crop":
            expect(output, want, "the joined array")
        else:
            largest = max(np.abs(a[np.isfinite(a)].astype(float)).max(initial=0) for a in present)
            if (got.dtype, got.shape) != (dtype, want.shape) or not is_rounded_from(got, want, 1e-13 * largest):
                raise MismatchError(f"{dtype} {want.shape}: the blend differs")
    if len(set(shapes)) == 1 and not is_large:
        undo.check_hints(*r.choice(([], layout.flags)))
    # A blend's last bit may break a tie, so the labels go by the scores that have just been checked.
    return f"tile: {'large' if is_large else blend}" + undo.check_labels(flags, layout.class_axes(), [got], [is_hole])


def pooled_tiles(r: Random, tpad: Tpad) -> str:
    _, cutting, (_, kept, are_files) = cut_random_array(r, tpad, is_changed=False)
    if not any(kept):
        return "tile: none kept"
    dtype, row = random_dtype(r, NUMBERS), r.choice(((), (1,), (5,), (300,), (2, 3)))
    rows = random_scores(r, dtype, (len(kept), *row))
    undo = undo_of_tiles(r, tpad, [rows[i, ...] for i in np.flatnonzero(kept)], are_files=are_files)
    value, value_flags = random_value(r, dtype)
    is_hole = np.zeros(rows.shape, bool)
    is_hole[np.logical_not(kept)] = True
    rows[is_hole] = value
    counts = [len(c.line.cores) for c in cutting.cuts if c.line.is_cut]
    want = rows.reshape(*counts, *row)
    expect(undo.run("--pooled", *value_flags)[0], want, "the heat map")
    axes = [len(counts) + i for i, n in enumerate(row) if n > 1]
    return "tile: pooled" + undo.check_labels(["--pooled"], axes, [want], [is_hole.reshape(want.shape)])


def after_pad_or_stack(r: Random, tpad: Tpad) -> str:
    """One pad, or one stack, to a shape that may crop."""
    start_afresh(tpad)
    command, is_large = r.choice(("pad", "stack")), r.random() < LARGE_SHARE
    shape = r.choice(LARGE_SHAPES) if is_large else random_shape(r)
    axes = random_axes(r, len(shape))
    chosen = [axis % len(shape) for axis in axes]
    count = 1 if command == "pad" else r.randint(1, 4)
    shapes = [[n + r.randint(0, 3) * (axis in chosen) for axis, n in enumerate(shape)] for _ in range(count)]
    names = [tpad.save(f"in{i}.npy", np.zeros(s, "u1")) for i, s in enumerate(shapes)]
    target = {axis: max(shape[axis] + r.randint(-3, 12), 1) for axis in chosen}
    align, in_folder = r.choice(ALIGNS), r.random() < 0.4
    flags = ["--axis", spell(axes), "--shape", spell(list(target.values())), "--align", align]
    flags += ["--allow-crop", "--crop-align", "end", "--record", "job.json"]
    flags += ["--out-dir", "out"] if in_folder else ["-o", "out.npy"]
    succeed(tpad, command, *names, *flags, *(["--batch-size", "4"] if in_folder and command == "stack" else []))

    def offset(n: int, axis: int) -> int:
        return lead_for(align if n <= target[axis] else "end", target[axis] - n)

    changes, is_trimmed = {}, r.random() < 0.4
    for axis, scale in zip(chosen, random_scales(r, len(chosen)), strict=True):
        before = min(max(offset(s[axis], axis), 0) for s in shapes)
        after = min(target[axis] - s[axis] - offset(s[axis], axis) for s in shapes)
        trim = random_trim(r, (before, after)) if is_trimmed else (0, 0)
        changes[axis] = Change(trim, min(scale, Fraction(1)) if is_large else scale)
    layout = random_layout(r, len(shape), chosen, 300 if math.prod(shape) < 100 else 5)
    dtype = random_dtype(r, NUMBERS)
    rows = random_scores(r, dtype, (count, *layout.shape({a: c.length(target[a]) for a, c in changes.items()})))
    results = in_any_order(r, rows[0] if command == "pad" else rows)
    undo = Undo(r, tpad, names, {names[0] if command == "pad" else "0.npy": results} if in_folder else results)

    def unpadded(row: Array, input_shape: list[int], value: int) -> Array:
        for axis, change in changes.items():
            n = input_shape[axis]
            row = unpad(row, layout.sources.index(axis), n, offset(n, axis), change, value)
        return row

    flags = [*layout.flags, *change_flags(r, list(changes.values()))]
    value, value_flags = random_value(r, dtype)
    wanted = [unpadded(row, s, value) for row, s in zip(rows, shapes, strict=True)]
    keeps_fortran = command == "pad" and np.isfortran(results)
    for output, want in zip(undo.run(*flags, *value_flags), wanted, strict=True):
        if output != saved(want.copy("F" if keeps_fortran else "C")):
            raise MismatchError(f"{want.dtype} {want.shape}: the bytes differ")
    undo.check_hints(*r.choice(([], layout.flags)))
    are_holes = [unpadded(np.zeros(rows.shape[1:], bool), s, 1) for s in shapes]
    return command + undo.check_labels(flags, layout.class_axes(), wanted, are_holes)


def batches(r: Random, tpad: Tpad) -> str:
    """Sequences in batches, whose results are pooled or come with their own lengths."""
    start_afresh(tpad)
    items = [(f"in{i}.npy", r.randint(1, 20)) for i in range(r.randint(1, 9))]
    time, size, is_pooled = r.randrange(2), r.randint(1, 9), r.random() < 0.4
    names = [tpad.save(name, np.zeros((3, n) if time else (n, 3))) for name, n in items]
    in_folder = size < len(items) or r.random() < 0.3
    flags = ["--out-dir", "out", "--batch-size", str(size)] if in_folder else ["-o", "out.npy"]
    succeed(tpad, "stack", *names, *flags, "--axis", str(time), "--sort", "length", "--record", "job.json")
    names = [name for name, _ in sorted(items, key=lambda item: item[1])]

    dtype, layout, row = random_dtype(r, NUMBERS), random_layout(r, 2, [time], 300), r.choice(((), (7,), (2, 300)))
    results, wanted = {}, []
    (tpad.folder / "lengths").mkdir()
    for number, file in enumerate(file_names(math.ceil(len(items) / size))):
        count, room = min(size, len(items) - number * size), r.randint(1, 30)
        result = random_scores(r, dtype, (count, *(row if is_pooled else layout.shape({time: room}))))
        lengths = np.array([r.randint(0, room) for _ in range(count)], random_dtype(r, ("i8", "i4", "u1", "u8")))
        tpad.save(f"lengths/{file}", lengths)
        results[file] = in_any_order(r, result)
        for i, n in enumerate(lengths):
            wanted.append(
                result[i, ...] if is_pooled else result[i].take(np.arange(int(n)), layout.sources.index(time))
            )
    undo = Undo(r, tpad, names, results if in_folder else results["0.npy"])
    flags = ["--pooled"] if is_pooled else [*layout.flags, "--lengths", "lengths" if in_folder else "lengths/0.npy"]
    for output, want in zip(undo.run(*flags), wanted, strict=True):
        expect(output, want, "an item")
    axes = list(range(len(row))) if is_pooled else layout.class_axes()
    are_holes = [np.zeros(want.shape, bool) for want in wanted]
    return f"stack: {'pooled' if is_pooled else 'lengths'}" + undo.check_labels(flags, axes, wanted, are_holes)


CHECKS = [after_tile] * 4 + [after_pad_or_stack] * 2 + [pooled_tiles, batches]

if __name__ == "__main__":
    sys.exit(run_cases(__doc__, CHECKS))
