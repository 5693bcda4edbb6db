"""Print internal/dtype/testdata/float8.tsv: how ml_dtypes decodes and rounds to each float8 kind.

A row has the kind, a byte, its value, and then float64s that are cast to it: the first and last of each
run of them, which shows every tie and both ends of the range, and NaN or -NaN.
"""

import ml_dtypes
import numpy as np

from oracle import FLOAT8_KINDS


def cast(value: float, kind: str) -> int:
    with np.errstate(all="ignore"):
        return int(np.array(value).astype(getattr(ml_dtypes, kind)).view(np.uint8))


def spell(value: float) -> str:
    return "-nan" if np.isnan(value) and np.signbit(value) else repr(value)


def runs(kind: str, sign: float) -> list[tuple[int, float, float]]:
    """Each byte that numbers of one sign round to, with the first and last of them from zero."""

    def number(bits: int) -> float:
        return sign * float(np.array(bits, np.uint64).view(np.float64))

    infinity = int(np.array(np.inf).view(np.uint64))
    found, first = [], 0
    while first <= infinity:
        byte, last, beyond = cast(number(first), kind), first, infinity + 1
        while beyond - last > 1:
            middle = (last + beyond) // 2
            last, beyond = (middle, beyond) if cast(number(middle), kind) == byte else (last, middle)
        found.append((byte, number(first), number(last)))
        first = beyond
    return found


def main() -> None:
    for kind in (f"float8_{name}" for name in FLOAT8_KINDS):
        values = np.arange(256, dtype=np.uint8).view(getattr(ml_dtypes, kind))
        with np.errstate(all="ignore"):
            decoded = values.astype(np.float64).tolist()
        sources: list[list[float]] = [[] for _ in decoded]
        for byte, first, last in runs(kind, 1.0) + runs(kind, -1.0):
            sources[byte] += [first, last]
        for nan in (np.nan, -np.nan):
            sources[cast(nan, kind)].append(nan)
        for byte, value in enumerate(decoded):
            print(kind, f"{byte:02x}", spell(value), *map(spell, sources[byte]), sep="\t")


if __name__ == "__main__":
    main()
