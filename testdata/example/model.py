import sys, types
import numpy as np

batches, results = sys.stdin.buffer, sys.stdout.buffer
sys.stdout = sys.stderr  # so that print cannot spoil the results

while batches.peek(1):
    x = np.lib.format.read_array(types.SimpleNamespace(read=batches.read))
    y = np.stack([-x, x], axis=1)  # your model goes here
    np.save(types.SimpleNamespace(write=results.write), y)
    results.flush()
