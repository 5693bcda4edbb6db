"""Print internal/npy/testdata/descrs.tsv: what np.load makes of many spellings of a dtype."""

import io
import string

import numpy as np

UNITS = "Y M W D h m s ms us ns ps fs as"
OTHERS = """<f04 f+4 S+3 S-1 M08 M4 M[s] M08[s] M8[] M8[01s] M8[3s/2] M8[generic] <datetime64[D]
    >datetime64 >timedelta64[3s] datetime[s] b2 ?1 B1 c1 d8 O4 O8 O3 T16 a4 Float32 <float32 |float32 <>f4
    i2,i2 i2, >i2,i2 i2,,i2 ,i2 2i2 1i2 (1,)i2 ()i2 (2,3)f4,i2 2,3f4,i2 3S 3S,i2 >3U 3U2,i2 1i2,i2 >2i2,i2
    2>i2,i2 <2>i2,i2 float32,int8 <float32,i1 >float32,i1 M8[s],? V2,i1 O,i1 (2,i2 3"""


def descrs() -> list[object]:
    found: list[object] = [*np.sctypeDict, *string.ascii_letters, "?", *OTHERS.split(), "i2 , i2 ", "f4 ", ""]
    found += [order + letter for order in "<>" for letter in np.typecodes["All"] + "c"]
    found += [f"m8[{unit}/{divisor}]" for unit in UNITS.split() for divisor in (1, 2, 5, 16)]
    found += [[("a", inner)] for inner in ("float32", ">d", "?", "3f", "i2,B", "object", "datetime64[D]")]
    found += [[("a", inner, 3)] for inner in ("S", ">U", "V0", "S2", "half")]
    return [*found, ("f", (1,)), ("f", ()), ("f", (2,)), ("S", 3)]


def read(descr: object) -> str:
    text = repr({"descr": descr, "fortran_order": False, "shape": (2, 3)}).encode()
    file = io.BytesIO(b"\x93NUMPY\x01\x00" + len(text).to_bytes(2, "little") + text + bytes(1000))
    try:
        return repr(np.lib.format.dtype_to_descr(np.load(file).dtype))
    except (TypeError, ValueError, SyntaxError) as error:
        if "allow_pickle" not in str(error):
            return "refused"
    pickled = np.dtype(descr)  # type: ignore[call-overload]
    return f"pickled {pickled.descr if pickled.names else '|O'!r}"


if __name__ == "__main__":
    for spelling in descrs():
        print(f"{spelling!r}\t{read(spelling)}")
