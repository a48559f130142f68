"""Times step and history, conversion included, beside the usual numpy.roll, and checks that cells agree.

Usage: PYTHONPATH=build/python /usr/bin/python3 bench/python_bench.py [THREADS]
"""

import sys
import time
from functools import partial

import numpy as np

import tilelife

SECONDS_EACH = 2


def by_eight_rolls(cells, generations):
    for _ in range(generations):
        around = sum(np.roll(cells, (y, x), (-2, -1)) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y)
        cells = ((around == 3) | ((cells == 1) & (around == 2))).astype(cells.dtype)
    return cells


def by_four_rolls(cells, generations):
    for _ in range(generations):
        columns = cells + np.roll(cells, 1, -2) + np.roll(cells, -1, -2)
        block = columns + np.roll(columns, 1, -1) + np.roll(columns, -1, -1)
        cells = ((block == 3) | ((cells == 1) & (block == 4))).astype(cells.dtype)
    return cells


def history_by_four_rolls(cells, generations):
    frames = np.empty((generations + 1, *cells.shape), cells.dtype)
    frames[0] = cells
    for generation in range(generations):
        frames[generation + 1] = by_four_rolls(frames[generation], 1)
    return frames


# The shape, the generations, our function and its rivals.
WORKLOADS = [
    ((4096, 4096), 100, tilelife.step, [by_eight_rolls, by_four_rolls]),
    ((64, 64), 1, tilelife.step, [by_eight_rolls, by_four_rolls]),
    ((100_000, 8, 8), 1, tilelife.step, [by_four_rolls]),
    ((100_000, 32, 32), 1, tilelife.step, [by_four_rolls]),
    ((10_000, 32, 32), 100, tilelife.step, [by_four_rolls]),
    ((10_000, 32, 32), 100, tilelife.history, [history_by_four_rolls]),
]


def now():
    """Seconds by the clock, and of the processor on all threads together."""
    return time.perf_counter(), time.process_time()


def timed(step, cells, generations):
    """The median times of as many calls as fill SECONDS_EACH, and their result."""
    spans = []
    end = time.process_time() + SECONDS_EACH
    while time.process_time() < end:
        after = None  # a history takes a gigabyte
        start = now()
        after = step(cells, generations)
        spans.append(np.subtract(now(), start))
    return np.median(spans, axis=0), after


def main():
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else None
    for shape, generations, function, rivals in WORKLOADS:
        print(f"{shape} uint8, {generations} generations: ms by the clock, and of the processor")
        cells = np.random.default_rng(1).integers(0, 2, shape, np.uint8)
        ours, expected = timed(partial(function, threads=threads), cells, generations)
        print(f"  {'tilelife.' + function.__name__:21} {ours[0] * 1e3:9.4g} {ours[1] * 1e3:9.4g}")
        for rival in rivals:
            theirs, after = timed(rival, cells, generations)
            if not all(map(np.array_equal, after, expected)):
                sys.exit(f"{rival.__name__} gives other cells")
            ratios = " and ".join(f"{ratio:.1f}" for ratio in theirs / ours)
            times = f"{theirs[0] * 1e3:9.4g} {theirs[1] * 1e3:9.4g}"
            print(f"  {rival.__name__:21} {times}   {ratios} times as long")


if __name__ == "__main__":
    main()
