"""Random models, tilings and masks, for the differential run of undo's and tile's further flags."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from oracle import Array, spell
from random_cases import NUMBERS, in_any_order, random_dtype, random_values
from result_oracle import Change, Cut, lead_for, uncut
from tile_oracle import Line, Span, split_cores, stepped_cores

ALIGNS = ("start", "center", "end")
SCALES = tuple(map(Fraction, ("1", "1", "2", "3", "1/2", "1/4", "1/3", "3/2", "2/3")))


def random_scales(r: Random, count: int) -> list[Fraction]:
    return r.choice(([Fraction(1)] * count, [r.choice(SCALES)] * count, r.choices(SCALES, k=count)))


def random_trim(r: Random, spare: Span) -> Span:
    return r.choice((spare, (min(spare), min(spare)), (r.randint(0, spare[0]), r.randint(0, spare[1]))))


def random_axes(r: Random, rank: int) -> list[int]:
    """In any order, and counted from either end."""
    return [axis - r.choice((0, rank)) for axis in r.sample(range(rank), r.randint(1, rank))]


def change_flags(r: Random, changes: list[Change]) -> list[str]:
    scales = [c.scale for c in changes]
    trims = [c.trim for c in changes]
    flags = []
    if set(scales) != {1}:
        words = [str(float(s) if s.denominator in (2, 4) and r.random() < 0.3 else s) for s in scales]
        flags += ["--scale", words[0] if len(set(scales)) == 1 else ",".join(words)]
    if set(trims) != {(0, 0)}:
        flags += ["--trimmed", spell(trims[0] if len(set(trims)) == 1 else trims)]
    return flags


@dataclass
class Layout:
    """The axes of a model's results: each is one of the input's chosen axes, or else None, for channels."""

    sources: list[int | None]
    channels: list[int]  # a length for each axis, of which those of the channels are used
    flags: list[str]

    def shape(self, lengths: dict[int, int]) -> tuple[int, ...]:
        return tuple(n if axis is None else lengths[axis] for axis, n in zip(self.sources, self.channels, strict=True))

    def class_axes(self) -> list[int]:
        return [i for i, axis in enumerate(self.sources) if axis is None and self.channels[i] > 1]


def random_layout(r: Random, rank: int, chosen: list[int], most_channels: int) -> Layout:
    sources = [axis if axis in chosen else None for axis in range(rank)]
    flags = []
    if r.random() < 0.6:
        sources = [*chosen, *[None] * r.choice((0, 1, 1, 1, 2))]
        r.shuffle(sources)
        flags = ["--axis", spell([sources.index(axis) - r.choice((0, len(sources))) for axis in chosen])]
    most = most_channels if sources.count(None) == 1 else 3
    return Layout(sources, [r.choice((most, r.randint(1, min(most, 5)))) for _ in sources], flags)


def random_scores(r: Random, dtype: np.dtype[Any], shape: tuple[int, ...]) -> Array:
    """With ties and NaNs, and with integers that a float64 holds."""
    scores = random_values(r, dtype, shape)
    if dtype.kind in "iu" and dtype.itemsize == 8 and scores.max(initial=0) > 100:
        scores >>= 12
    if dtype.kind == "f" and r.random() < 0.15:
        scores[np.random.default_rng(r.getrandbits(32)).random(shape) < 0.2] = np.nan
    return scores


@dataclass
class Cutting:
    cuts: list[Cut]  # for every axis of the input
    chosen: list[int]  # in the order of --axis
    flags: list[str]


def random_cutting(r: Random, shape: tuple[int, ...], *, is_large: bool, is_changed: bool) -> Cutting:
    """Lengths are mostly multiples of the scale's denominator, since others are refused."""
    rank = len(shape)
    axes = random_axes(r, rank) if r.random() < 0.7 else list(range(rank))
    scales = random_scales(r, len(axes)) if is_changed else [Fraction(1)] * len(axes)
    if is_large:
        scales = [min(scale, Fraction(1)) for scale in scales]
    by_grid, is_trimmed = not is_large and r.random() < 0.12, is_changed and r.random() < 0.4
    last = r.choice(("shift", "pad", "drop") if max(s.denominator for s in scales) == 1 else ("shift", *["pad"] * 4))
    cuts = [uncut(n) for n in shape]
    sizes, overlaps, halos, aligns = [], [], [], []
    for axis, scale in zip(axes, scales, strict=True):
        n, unit = shape[axis], scale.denominator if r.random() < 0.97 else 1
        core = r.randint(1 + n // 5, n if last == "drop" else n + 6)
        if is_large:
            core = min(n, r.randint(*((100, 300), (12, 40), (8, 20))[len(axes) - 1]))
        core = -(-core // unit) * unit
        core = min(core, n) if last == "drop" else core
        overlap = r.randint(0, core // 2 if is_large else core * 3 // 4) // unit * unit
        line = Line(split_cores(n, r.randint(1, min(n, 3))) if by_grid else stepped_cores(n, core, overlap, last))
        trim = random_trim(r, (2, 2)) if is_trimmed else (0, 0)
        line.halo = (trim[0] + unit * r.choice((0, 0, 1)), trim[1] + unit * r.choice((0, 0, 1)))
        padding, align = max(line.cores[0][1] - n, 0), r.choice(ALIGNS)
        lead = lead_for(align, padding)
        if is_trimmed and r.random() < 0.5:
            trim = (trim[0] + lead // unit * unit, trim[1] + (padding - lead) // unit * unit)
        cuts[axis] = Cut(n, line, lead, Change(trim, scale))
        sizes.append(len(line.cores) if by_grid else core + sum(line.halo))
        overlaps.append(overlap)
        halos.append(line.halo)
        aligns.append(align)
    flags = ["--grid" if by_grid else "--size", spell(sizes), "--halo", spell(halos)]
    if not by_grid:
        flags += ["--overlap", spell(overlaps), "--last", last]
    if not by_grid and last != "drop":
        flags += ["--align", spell(aligns)]
    if axes != list(range(rank)) or r.random() < 0.5:
        flags += ["--axis", spell(axes)]
    return Cutting(cuts, [axis % rank for axis in axes], flags)


def random_mask(r: Random, cuts: list[Cut]) -> Array:
    """Blobs or specks, at full size or as a thumbnail that does not lie the other way round."""
    has_all_axes, shrink = r.random() < 0.4, r.choice((1, 1, 1.5, 2, 3.3, 7))
    shape = tuple(max(int(c.n / shrink), 1) for c in cuts if c.line.is_cut or has_all_axes)
    rng, blob = np.random.default_rng(r.getrandbits(32)), r.choice((1, 3, 1 + max(shape) // 5))
    coarse = rng.random([n // blob + 1 for n in shape]) < r.choice((0.05, 0.3, 0.5, 0.7))
    coarse[tuple(r.randrange(n) // blob for n in shape)] = r.random() < 0.9
    dtype = random_dtype(r, ("?", "u1", *NUMBERS))
    mask: Array = random_values(r, dtype, shape) if r.random() < 0.5 else np.ones(shape, dtype)
    mask[~coarse[np.ix_(*(np.arange(n) // blob for n in shape))]] = (
        r.choice((0, -0.0, np.nan)) if dtype.kind in "fc" else 0
    )
    return in_any_order(r, mask)
