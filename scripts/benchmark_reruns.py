"""The benchmark's reruns section: resuming finished work, against doing it."""

import os
import shutil

import numpy as np

from measure import MEMORY_LIMIT, Bench, held_to, make_input, print_table, process

JOBS = {
    "pad, reflect": "tpad pad in --out-dir DIR -w 16 -m reflect",
    "pad, with masks and a record": "tpad pad in --out-dir DIR/x --multiple 100 --mask DIR/m --record DIR/job.json",
    "stack": "tpad stack in --out-dir DIR --batch-size 2 --multiple 100",
    "tile into one array": "tpad tile in/0.npy -o DIR/tiles.npy --size 256 --overlap 32",
    "tile into files of 4 MiB": "tpad tile in --out-dir DIR --size 1024",
    "tile into files of 256 KiB": "tpad tile in --out-dir DIR --size 256",
    "undo of a pad": "tpad undo pad.json padded --out-dir DIR",
    "undo of tiles, gaussian": "tpad undo tile.json tiles --out-dir DIR --blend gaussian",
}


def reruns(bench: Bench) -> None:
    rows = large_files(bench)
    print_table("Resuming finished work", ["four float32 4096x4096 files", "resuming / doing", "MiB"], rows)
    print_table("Reruns of 100,000 small files of mixed shapes", ["job", "MiB"], many_files(bench))


def large_files(bench: Bench) -> list[list[str]]:
    os.mkdir("in")
    for i in range(4):
        make_input(f"in/{i}.npy", "f4", (4096, 4096))
    process("tpad pad in --out-dir padded -w 16 --record pad.json")()
    process("tpad tile in --out-dir tiles --size 1024 --overlap 128 --record tile.json")()
    rows = []
    for title, line in JOBS.items():
        os.mkdir("done")
        process(line.replace("DIR", "done"))()
        resume = line.replace("DIR", "done") + " --skip-existing"
        t = bench.race(title, line.replace("DIR", "out"), {"resume": process(resume)})
        peak = held_to(bench.peak(resume), at_most=MEMORY_LIMIT)
        rows.append([title, held_to(t["resume"] / t["tpad"], at_most=0.25), peak])
        shutil.rmtree("done")
    shutil.rmtree("in")
    return rows


def many_files(bench: Bench) -> list[list[str]]:
    os.mkdir("in")
    rng = np.random.default_rng(0)
    for i in range(100_000):
        np.save(f"in/utterance-{i:06}.npy", rng.integers(0, 256, rng.integers(1, 9, 4), np.uint8))
    stack = "tpad stack in --out-dir batches --mask masks --record stack.json --batch-size"
    jobs = {
        "tile, with a record": "tpad tile in --out-dir tiles --grid 1 --record tile.json",
        "the same, resumed": "tpad tile in --out-dir tiles --grid 1 --record tile.json --skip-existing",
        "stack, with masks and a record": f"{stack} 32",
        "the same in larger batches, over the old ones": f"{stack} 64",
        "one of two shards of that, resumed": f"{stack} 64 --shard 0/2 --skip-existing",
    }
    return [[title, held_to(bench.peak(line), at_most=MEMORY_LIMIT)] for title, line in jobs.items()]
