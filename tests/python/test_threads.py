"""None of the long calls here would end in a day if it were not stopped."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tilelife
from tilelife import World

# On a torus, this rule neither settles nor grows.
CHAOS = {"rule": "B34/S34", "board": "torus", "threads": 1}


def interrupt(call, meanwhile=lambda: None):
    ready = threading.Event()

    def press_ctrl_c():
        ready.wait()
        time.sleep(0.1)
        try:
            meanwhile()
        finally:
            os.kill(os.getpid(), signal.SIGINT)

    # A shell starts its background jobs with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with ThreadPoolExecutor(1) as pool:
        pressing = pool.submit(press_ctrl_c)
        with pytest.raises(KeyboardInterrupt):
            ready.set()
            call()
        pressing.result()
    signal.signal(signal.SIGINT, before)


def await_helpers():
    for thread in threading.enumerate():
        if thread.name == "tilelife":
            thread.join()


@pytest.mark.parametrize("options", [CHAOS, {"rule": "B34/S34", "engine": "hash"}])
def test_ctrl_c_leaves_a_whole_generation(options):
    world = World.soup((100, 100), **options)
    plain = World.soup((100, 100), **{**options, "engine": "tiles"})
    world.step()
    interrupt(lambda: world.step(2**50))
    world.step(3)
    plain.step(world.generation)
    assert world.digest == plain.digest


@pytest.mark.parametrize(
    "call",
    [
        lambda: tilelife.step(World.soup((500, 500)).to_numpy(), 2**50, "B34/S34"),
        lambda: tilelife.step(World.soup((32, 32 * 600)).to_numpy().reshape(-1, 32, 32), 2**50, "B34/S34"),
        lambda: tilelife.fate(World.soup((500, 500), **CHAOS), limit=2**50),
        lambda: tilelife.fate(World.soup((500, 500), **CHAOS), period=2**50),
        lambda: tilelife.census(2**50),
        lambda: tilelife.census(2, size=(500, 500), limit=2**50, **CHAOS),
    ],
)
def test_ctrl_c_ends_the_work(call):
    interrupt(call)
    await_helpers()


def test_ctrl_c_is_answered_even_where_the_library_cannot_stop():
    os.mkfifo("pipe.rle")
    interrupt(lambda: World("pipe.rle"))
    os.close(os.open("pipe.rle", os.O_RDWR))


def test_a_second_thread_runs_but_may_not_touch_the_world():
    world = World.soup((100, 100), **CHAOS)

    def misuse():
        while "in use" not in repr(world):
            time.sleep(0.01)
        for act in (
            world.step,
            world.copy,
            world.to_numpy,
            lambda: world.set(0, 0),
            lambda: World().place(world),
        ):
            with pytest.raises(RuntimeError, match="in use by another thread"):
                act()

    def step():
        while True:
            # This call may itself be the one that comes second.
            with contextlib.suppress(RuntimeError):
                world.step(2**50)

    interrupt(step, misuse)
    assert world.population > 0


def test_threads_that_race_for_a_world_lose_no_step():
    world = World.soup((100, 100), **CHAOS)

    def try_step(_):
        try:
            world.step(5)
        except RuntimeError:
            return 0
        return 5

    with ThreadPoolExecutor(4) as pool:
        generations = sum(pool.map(try_step, range(400)))
    plain = World.soup((100, 100), **CHAOS)
    plain.step(world.generation)
    assert world.generation >= generations > 0
    assert world.digest == plain.digest


def test_threads_step_arrays_side_by_side():
    boards = [World.soup((64, 64), index=index, board="torus").to_numpy() for index in range(100)]
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(tilelife.step, boards)), list(map(tilelife.step, boards)))


def test_a_script_may_end_while_a_thread_steps():
    script = """
import threading, time, tilelife
def spin(world=tilelife.World.soup((200, 200), rule="B34/S34", board="torus")):
    while True:
        world.step(10)
threading.Thread(target=spin, daemon=True).start()
time.sleep(0.05)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_forked_process_works_on_threads_of_its_own() -> None:
    script = """
import os, signal, sys, tilelife
world = tilelife.World.soup((1100, 1100), board="torus", threads=4)
cells = world.to_numpy()
counts = tilelife.census(40, threads=4)
for _ in range(20):
    after = tilelife.step(cells, threads=4)
    if (child := os.fork()) == 0:
        signal.alarm(120)
        world.step()
        assert (tilelife.step(cells, threads=4) == after).all() and (world.to_numpy() == after).all()
        assert tilelife.census(40, threads=4) == counts
        del world
        sys.exit()
    assert os.waitpid(child, 0)[1] == 0
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
