"""A slow, obvious reference for the tiles that a mask keeps, and for results of other lengths than their outputs."""

import itertools
import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from oracle import Array, numpy_pad
from tile_oracle import Line, Span, Tiles, cut, join_cropped, weighted_means, whole


@dataclass
class Change:
    """What a model does to one axis."""

    trim: Span = (0, 0)
    scale: Fraction = Fraction(1)

    def length(self, n: int) -> int:
        return math.ceil((n - sum(self.trim)) * self.scale)


def lead_for(align: str, padding: int) -> int:
    return {"start": 0, "center": padding // 2, "end": padding}[align]


def unpad(result: Array, axis: int, n: int, offset: int, change: Change, value: int) -> Array:
    """The cells for an input of n that lay at an offset, which is negative after a crop."""
    wanted = math.floor((offset - change.trim[0]) * change.scale) + np.arange(math.ceil(n * change.scale))
    taken = np.take(result, wanted, axis, mode="clip")
    is_missing = (wanted < 0) | (wanted >= result.shape[axis])
    np.moveaxis(taken, axis, 0)[is_missing] = value
    return taken


@dataclass
class Cut:
    """One axis of n cells. Its line counts from the first core, which --align may put before the data."""

    n: int
    line: Line
    lead: int
    change: Change

    def remaining_halo(self) -> list[int]:
        """Negative where the trim goes on into the padding of a short axis."""
        return [halo - trim for halo, trim in zip(self.line.halo, self.change.trim, strict=True)]

    def scales_whole(self) -> bool:
        edges = [edge - self.lead for core in self.line.cores for edge in core]
        return all((cells * self.change.scale).denominator == 1 for cells in [*edges, *self.remaining_halo()])

    def scaled(self, cells: int) -> int:
        return math.ceil(cells * self.change.scale)


def uncut(n: int) -> Cut:
    return Cut(n, whole(n), 0, Change())


def cut_aligned(array: Array, cuts: list[Cut], mode: str) -> list[Array]:
    widths = [(c.lead + c.line.halo[0], max(c.line.cores[-1][1] + c.line.halo[1] - c.lead - c.n, 0)) for c in cuts]
    padded = numpy_pad(array, widths, mode, {})
    spans = [Line([(start, end + sum(c.line.halo)) for start, end in c.line.cores]) for c in cuts]
    return cut(padded, spans, "constant", {})


def origins(cuts: list[Cut]) -> Array:
    starts = [[start - c.lead - c.line.halo[0] for start, _ in c.line.cores] for c in cuts if c.line.is_cut]
    return np.array(list(itertools.product(*starts)), np.int64)


def kept_tiles(mask: Array, cuts: list[Cut], cover: Fraction) -> list[bool]:
    marks = (mask != 0) & ~np.isnan(mask)
    tiled = [c for c in cuts if c.line.is_cut]
    if marks.ndim > len(tiled):
        marks = np.any(marks, tuple(axis for axis, c in enumerate(cuts) if not c.line.is_cut))
    marks = marks[np.ix_(*(np.arange(c.n) * m // c.n for c, m in zip(tiled, marks.shape, strict=True)))]
    slices = [[slice(max(start - c.lead, 0), end - c.lead) for start, end in c.line.cores] for c in tiled]
    cores = (marks[index] for index in itertools.product(*slices))
    return [bool(core.any()) and int(core.sum()) >= cover * core.size for core in cores]


def reordered(results: Tiles, cuts: list[Cut], axes: list[int]) -> Tiles:
    """The tiles in the order that they would have had, if the input's tiled axes lay in this order."""
    numbers = np.arange(len(results)).reshape([len(c.line.cores) for c in cuts])
    return [results[i] for i in np.moveaxis(numbers, axes, range(len(axes))).ravel().tolist()]


def join(results: Tiles, cuts: list[Cut], blend: str) -> Array:
    """The cuts follow the results' axes. A blend is left in float64, and cells with no tile are 0."""

    def core_of(result: Array) -> Array:
        halos = [[c.scaled(halo) for halo in c.remaining_halo()] for c in cuts]
        if min(map(min, halos)) < 0:
            result = numpy_pad(result, np.maximum(np.negative(halos), 0), "empty", {})
        pairs = zip(halos, result.shape, strict=True)
        return result[tuple(slice(max(before, 0), n - max(after, 0)) for (before, after), n in pairs)]

    cores = [None if result is None else core_of(result) for result in results]
    lines = [Line([(c.scaled(a), c.scaled(b)) for a, b in c.line.cores], is_cut=c.line.is_cut) for c in cuts]
    shape = tuple(c.scaled(c.lead + c.n) for c in cuts)
    joined = join_cropped(cores, lines, shape) if blend == "crop" else weighted_means(cores, lines, shape, blend)
    return joined[tuple(slice(c.scaled(c.lead), None) for c in cuts)]


def holes(results: Tiles, cuts: list[Cut], blend: str) -> Array:
    ones = [None if result is None else np.ones(result.shape, bool) for result in results]
    found: Array = join(ones, cuts, blend) == 0
    return found


def labels(scores: Array, axis: int, is_hole: Array, value: int) -> Array:
    dtype = np.min_scalar_type(max(scores.shape[axis] - 1, value))
    best: Array = np.array(np.argmax(scores, axis), dtype)
    best[is_hole.any(axis)] = value
    return best
