"""Pads in NumPy's terms: what NumPy makes of each, and how tpad is asked for it."""

import io
import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]

FLOAT8_KINDS = ("e4m3fn", "e4m3fnuz", "e5m2", "e5m2fnuz", "e4m3", "e3m4", "e4m3b11fnuz")
STATISTICS = ("maximum", "minimum", "mean", "median")
COPY_MODES = ("edge", "reflect", "symmetric", "wrap")
MODES = ("constant", *COPY_MODES, "linear_ramp", *STATISTICS, "empty")
OPTIONS = {  # np.pad's keyword: tpad's flag, and the modes that take it
    "constant_values": ("--value", ("constant",)),
    "end_values": ("--end-value", ("linear_ramp",)),
    "stat_length": ("--stat-length", STATISTICS),
    "reflect_type": ("--reflect-type", ("reflect", "symmetric")),
}


def saved(array: Array) -> bytes:
    """The bytes of np.save."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # about format versions 2 and 3
        np.save(buffer, array)
    return buffer.getvalue()


def is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple)


def is_long_form(table: Any) -> bool:
    return is_sequence(table) and len(table) > 1 and any(map(is_sequence, table))


def spell(table: Any, quote_text: bool = False) -> str:
    """One of np.pad's arguments as a tpad table."""
    if not is_sequence(table):
        if isinstance(table, str) and quote_text:
            return f'"{table}"' if "'" in table else f"'{table}'"
        return "_" if table is None else str(table).strip("" if isinstance(table, str) else "()")
    separator = ";" if any(map(is_sequence, table)) else ","
    return separator.join(spell(part, quote_text) for part in table)


def numpy_pad(array: Array, width: Any, mode: str, options: dict[str, Any]) -> Array:
    """np.pad, with zeros for the padding that mode empty leaves undefined."""
    if mode == "empty":
        mode, options = "constant", {"constant_values": np.zeros((), array.dtype)}
    pad: Any = np.pad  # its overloads want a literal mode
    with warnings.catch_warnings(action="ignore"):  # about NaN and overflow
        result: Array = pad(array, width, mode, **options)
    return result


@dataclass
class Pad:
    """np.pad's arguments, widened to negative widths, a mode per side and fill arrays."""

    array: Array
    pad_width: Any
    mode: Any = "constant"
    options: dict[str, Any] = field(default_factory=dict)
    axes: tuple[int, ...] | None = None
    fills: dict[tuple[int, int], Array] = field(default_factory=dict)  # by axis and side

    def args(self, stem: str = "fill") -> list[str]:
        args = ["--width", spell(self.pad_width), "--mode", spell(self.mode)]
        for name, value in self.options.items():
            args += [OPTIONS[name][0], spell(value, quote_text=name == "constant_values")]
        if self.axes is not None:
            args += ["--axis", spell(self.axes)]
        for (axis, side), name in zip(self.fills, self.fill_files(stem), strict=True):
            args += ["--fill", f"{axis}:{('before', 'after')[side]}={name}"]
        return args

    def fill_files(self, stem: str = "fill") -> dict[str, Array]:
        return {f"{stem}.{axis}{'ba'[side]}.npy": a for (axis, side), a in self.fills.items()}

    def expected(self) -> Array:
        widths = self.pairs(self.pad_width, 0)
        plain = isinstance(self.mode, str) and self.axes is None and not self.fills
        if plain and all(w >= 0 for pair in widths for w in pair):
            width = widths if is_long_form(self.pad_width) else self.pad_width
            return numpy_pad(self.array, width, self.mode, self.options)
        return self.side_by_side(widths)

    def pairs(self, table: Any, default: Any) -> list[tuple[Any, Any]]:
        """A table's (before, after) on every axis."""
        axes = range(self.array.ndim) if self.axes is None else self.axes
        if not (is_sequence(table) and any(map(is_sequence, table))):
            table = [table]
        pairs = [(default, default)] * self.array.ndim
        for i, axis in enumerate(axes):
            group = table[i % len(table)]
            group = [default if v is None else v for v in (group if is_sequence(group) else [group])]
            pairs[axis] = (group[0], group[-1])
        return pairs

    def side_by_side(self, widths: list[tuple[int, int]]) -> Array:
        """Each side from its own call of np.pad on one axis, with axes in order."""
        modes = self.pairs(self.mode, "constant")
        order: Any = "F" if self.array.flags.fnc else "C"
        late = [self.crops_late(axis, widths[axis], modes[axis]) for axis in range(len(widths))]
        early = [(0, 0) if is_late else pair for is_late, pair in zip(late, widths, strict=True)]
        array = crop(self.array, early)
        for axis, pair in enumerate(widths):
            array = np.asarray(array, order=order)
            grow = (max(pair[0], 0), max(pair[1], 0))
            parts = [array]
            for side in (side for side in (0, 1) if grow[side]):
                if (axis, side) in self.fills:
                    part = self.filled(axis, side, widths, early)
                else:
                    whole = self.pad_axis(array, axis, grow, modes[axis][side])
                    start = side * (whole.shape[axis] - grow[1])
                    part = whole.take(range(start, start + grow[side]), axis)
                parts.insert(side * len(parts), part)
            array = np.concatenate(parts, axis, dtype=array.dtype)
            if late[axis]:
                array = crop(array, only(axis, pair, array.ndim))
        return np.asarray(array, order=order).copy(order)

    def crops_late(self, axis: int, widths: tuple[int, int], modes: tuple[str, str]) -> bool:
        even = self.options.get("reflect_type") != "odd"
        return any(
            width > 0 and (axis, side) not in self.fills and (mode == "edge" or (even and mode in COPY_MODES[1:3]))
            for side, (width, mode) in enumerate(zip(widths, modes, strict=True))
        )

    def pad_axis(self, array: Array, axis: int, grow: tuple[int, int], mode: str) -> Array:
        options = {name: value for name, value in self.options.items() if mode in OPTIONS[name][1]}
        for name, value in options.items():
            if name != "reflect_type":
                pair = self.pairs(value, max((*array.shape, 1)) if name == "stat_length" else 0)[axis]
                options[name] = [pair] * array.ndim if is_long_form(value) else pair
        return numpy_pad(array, only(axis, grow, array.ndim), mode, options)

    def filled(self, axis: int, side: int, widths: list[tuple[int, int]], early: list[tuple[int, int]]) -> Array:
        fill, shape = self.fills[axis, side], list(self.array.shape)
        if fill.ndim < len(shape):
            fill = np.expand_dims(np.broadcast_to(fill, shape[:axis] + shape[axis + 1 :]), axis)
        shape[axis] = widths[axis][side]
        fill = crop(np.broadcast_to(fill, shape), [(0, 0) if i == axis else w for i, w in enumerate(early)])
        for earlier, (before, after) in enumerate(widths[:axis]):
            fill = np.pad(fill, only(earlier, (max(before, 0), max(after, 0)), fill.ndim), "edge")
            if early[earlier] == (0, 0):
                fill = crop(fill, only(earlier, (before, after), fill.ndim))
        return fill.astype(self.array.dtype)


def only(axis: int, pair: tuple[int, int], rank: int) -> list[tuple[int, int]]:
    return [pair if i == axis else (0, 0) for i in range(rank)]


def crop(array: Array, widths: list[tuple[int, int]]) -> Array:
    """Applies the negative widths."""
    index: list[Any] = []
    for n, (before, after) in zip(array.shape, widths, strict=True):
        start, stop = max(-before, 0), n + min(after, 0)
        if stop < start:
            raise ValueError("cropping more than there is")
        index.append(slice(start, stop))
    return array[(*index, ...)]
