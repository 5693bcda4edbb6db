"""Runs tpad stack on seeded random sequences, against PyTorch's pad_sequence and pack_padded_sequence."""

import shutil
import sys
from itertools import batched
from random import Random

import numpy as np
import torch
from torch.nn.utils.rnn import pack_padded_sequence, pack_sequence, pad_sequence

from driver import MismatchError, Tpad, run_cases
from oracle import saved
from random_cases import random_values


def against_pad_sequence(r: Random, tpad: Tpad) -> str:
    dtype = np.dtype(r.choice(("f4", "f8", "i8", "u1")))
    features = tuple(r.randint(1, 4) for _ in range(r.randint(0, 2)))
    items = [random_values(r, dtype, (r.randint(1, 9), *features)) for _ in range(r.randint(1, 24))]
    side, value, size = r.choice(("left", "right")), r.randint(0, 9), r.randint(1, 8)
    args = [tpad.save(f"item{i}.npy", item) for i, item in enumerate(items)]
    args += ["--axis", "0", "--align", "end" if side == "left" else "start", "--value", str(value)]
    args += ["--out-dir", "out/batches", "--batch-size", str(size)]
    args += ["--compact", "--mask", "out/masks", "--lengths", "out/lengths", "--record", "out/job.json"]
    if r.random() < 0.5:
        args += ["--sort", "length"]
        items.sort(key=len)

    out = tpad.folder / "out"
    shutil.rmtree(out, ignore_errors=True)
    done = tpad.run("stack", *args)
    if done.returncode != 0:
        raise MismatchError(f"exit {done.returncode}: {done.stderr.decode()}")
    names = sorted(path.name for path in (out / "batches").iterdir())
    batches = list(batched((torch.from_numpy(item.copy()) for item in items), size, strict=False))
    if len(names) != len(batches):
        raise MismatchError(f"there are {len(names)} batches, not {len(batches)}")
    for name, batch in zip(names, batches, strict=True):
        ones = [torch.ones(len(item), dtype=torch.bool) for item in batch]
        wanted = {
            "batches": pad_sequence(list(batch), batch_first=True, padding_value=value, padding_side=side),
            "masks": pad_sequence(ones, batch_first=True, padding_side=side),
            "lengths": torch.tensor([len(item) for item in batch]),
        }
        for folder, want in wanted.items():
            if (out / folder / name).read_bytes() != saved(want.numpy()):
                raise MismatchError(f"{folder}/{name}: the bytes differ")
        if side == "right":  # packing takes the data from the start of each row
            data, lengths = (torch.from_numpy(np.load(out / folder / name)) for folder in ("batches", "lengths"))
            packed = pack_padded_sequence(data, lengths, batch_first=True, enforce_sorted=False)
            if saved(packed.data.numpy()) != saved(pack_sequence(list(batch), enforce_sorted=False).data.numpy()):
                raise MismatchError(f"{name}: the packed sequences differ")
    return f"padding on the {side}: same bytes"


if __name__ == "__main__":
    sys.exit(run_cases(__doc__, [against_pad_sequence]))
