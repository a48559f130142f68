import csv
import pickle
from collections import Counter

import numpy as np
import pytest

import tilelife
from tilelife import World


@pytest.mark.parametrize(
    ("pattern", "options"),
    [
        ("r-pentomino", {}),
        ("diehard", {}),
        ("lwss", {"period": 2**20}),
        ("pulsar", {"period": 4}),
        ("gosper-gun", {"limit": 2000}),
        ("acorn", {"limit": 50}),
        ("glider", {"rule": "B36/S23", "board": "torus:8x8"}),
    ],
)
def test_a_fate_has_the_programs_keys(pattern, options, program):
    fate = tilelife.fate(pattern, **options)
    flags = "".join(f" --{name} {value}" for name, value in options.items())
    assert vars(fate) == program.json(f"fate {pattern}{flags}")
    assert set(vars(fate)) <= set(tilelife.Fate.__annotations__)
    assert pickle.loads(pickle.dumps(fate)) == fate


@pytest.mark.parametrize("engine", ["auto", "hash"])
def test_a_world_is_left_as_it_was(engine):
    world = World("r-pentomino", engine=engine)
    world.step(100)
    digest = world.digest
    assert tilelife.fate(world).settled_at == 1103
    assert (world.generation, world.digest) == (100, digest)


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"seed": 7, "threads": 3}, "--seed 7"),
        ({"root": "k_a", "first": 40, "limit": 300}, "--root k_a --first 40 --limit 300"),
        (
            {"size": (12, 12), "density": 0.3, "symmetry": "C4", "rule": "B36/S23", "board": "torus:20x20"},
            "--soup 12x12 --density 0.3 --symmetry C4 -r B36/S23 --board torus:20x20",
        ),
    ],
)
def test_a_census_is_the_programs(options, flags, program):
    rows = csv.DictReader(program(f"batch --soups 70 {flags} -f none --census -").stdout.splitlines())
    census = tilelife.census(70, **options)
    assert census == {row["apgcode"]: int(row["count"]) for row in rows}
    assert list(census.values()) == sorted(census.values(), reverse=True)


def test_a_census_adds_up_the_fates_of_its_soups():
    fates = [tilelife.fate(World.soup(index=index)) for index in range(3, 8)]
    assert tilelife.census(5, first=3) == sum((Counter(fate.census) for fate in fates), Counter())
    assert tilelife.census(0) == {}


@pytest.mark.parametrize(
    "act",
    [
        lambda: tilelife.fate("glider", limit=2**61),
        lambda: tilelife.fate("glider", limit=5, period=4),
        lambda: tilelife.fate("glider", period=0),
        lambda: tilelife.fate(World(), rule="B3/S23"),
        lambda: tilelife.census(-1),
        lambda: tilelife.census(2, first=2**64 - 1),
        lambda: tilelife.census(1, rule="B9"),
        lambda: tilelife.census(1, board="torus:4x4"),
    ],
)
def test_bad_input_raises(act):
    with pytest.raises(ValueError):
        act()


def test_a_search_that_runs_out_of_memory_says_so():
    with pytest.raises(tilelife.LimitError, match="memory limit"):
        tilelife.fate(World.scatter("r-pentomino", 30, (9000, 9000), max_memory=2**18))


def test_an_array_is_pointed_to_from_numpy():
    with pytest.raises(TypeError, match="from_numpy"):
        tilelife.fate(np.ones((2, 2)))


def test_a_wrong_period_is_a_definite_no() -> None:
    assert tilelife.fate("pulsar", period=4).kind == "no"
