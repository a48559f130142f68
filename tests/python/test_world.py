import ast
import copy
import errno
import inspect
import pickle
import struct
import warnings
from pathlib import Path

import numpy as np
import pytest

import tilelife
from tilelife import LimitError, World, _core


def blocks(level):
    """4 ** (level - 3) of them."""
    nodes = "".join(f"{size} {size - 3} {size - 3} {size - 3} {size - 3}\n" for size in range(4, level + 1))
    return World.parse(f"[M2]\n**$**$\n{nodes}")


def state_of(world):
    return world.generation, world.population, world.bounds, world.rule, world.board


@pytest.mark.parametrize("engine", ["auto", "tiles", "hash"])
def test_figures_are_the_programs(engine, program):
    world = World("acorn", rule="HighLife", engine=engine)
    for generations in (1, 0, np.int64(9), 90):
        world.step(generations)
    row = program.json("run acorn -r HighLife -g 100 --digest")
    assert (world.generation, world.population, f"{world.digest:016x}") == (
        100,
        row["population"],
        row["digest"],
    )
    assert world.rule == "B36/S23"


def test_numbers_are_integers_of_any_size():
    gun = World("gosper-gun")
    gun.step(30 * 2**40)
    assert (gun.generation, gun.population) == (30 * 2**40, 36 + 5 * 2**40)
    assert blocks(40).population == 4**38
    block = World("block")
    block.step(2**64 - 1)
    assert (block.generation, block.bounds, block.bounds.width) == (2**64 - 1, (0, 0, 1, 1), 2)
    assert World().bounds is None


def test_soups_and_scatters_are_the_programs(program):
    soup = World.soup((70, 30), density=0.3, seed=2**63, index=5, symmetry="D2", board="torus")
    soup.step(50)
    assert soup.digest == program.digest(
        "--soup 70x30 --density 0.3 --seed 2^63 --index 5 --symmetry D2 --board torus", 50
    )
    assert World.soup(root="k_a", index=12, symmetry="D4_+1").digest == program.digest(
        "--soup-id k_a12 --symmetry D4_+1"
    )
    assert World.scatter("acorn", 20, (300, 200), seed=4).digest == program.digest(
        "--scatter acorn --count 20 --area 300x200 --seed 4"
    )


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_placing_turns_and_then_flips(turn, flip):
    pattern = World.soup((70, 9))
    expected = np.rot90(pattern.to_numpy(), -turn // 90)[:, :: -1 if flip else 1]
    world = World()
    world.place(pattern, -5, 2**40, turn=turn, flip=flip)
    assert world.bounds[:2] == (-5, 2**40)
    assert np.array_equal(world.to_numpy(), expected)


def test_cells_are_edited_singly_and_in_bulk():
    world = World("block")
    world.place(world, 10, 0)
    world.set(0, 0, False)
    world.set_cells({(1, 0), (0, 1), (50, 50)}, alive=False)
    world.set_cells(np.array([[-3, 7], [4, 7]], np.int8).T)
    world.set_cells([])
    assert world.cells().tolist() == [[10, 0], [11, 0], [1, 1], [10, 1], [11, 1], [-3, 4], [7, 7]]
    assert world.alive(-3, 4)
    assert not world.alive(4, -3)


def test_a_board_outlasts_its_rule():
    world = World("glider", board="torus:8x6")
    world.rule = "B36/S23"
    assert (world.rule, world.board) == ("B36/S23", "torus:8x6")
    world.step(4 * 24)
    assert world.digest == World("glider").digest


@pytest.mark.parametrize(
    "act",
    [
        lambda world: world.step(-1),
        lambda world: world.step(2**64),
        lambda world: world.set(8, 0),
        lambda world: world.set(2**70, 0),
        lambda world: world.set_cells([(5, 5), (8, 0)]),
        lambda world: world.set_cells([(0.5, 5)]),
        lambda world: world.set_cells([(1, 2, 3)]),
        lambda world: world.set_cells(np.array([[2**64 - 1, 0]], np.uint64)),
        lambda world: world.set_cells([(-(2**63), 0)]),
        lambda world: world.place("glider", 6, 3),
        lambda world: world.place("glider", turn=45),
        lambda world: world.save("no-suffix"),
        lambda world: world.save("a.rle\0.rle"),
        lambda world: setattr(world, "rule", "B9"),
        lambda world: setattr(world, "rule", "B3/S23:T4,4"),
        lambda _: World("no-such-pattern"),
        lambda _: World("\udcff"),
        lambda _: World(board="torus"),
        lambda _: World(engine="quick"),
        lambda _: World(threads=10**6),
        lambda _: World("glider", board="torus:9x9", engine="hash"),
        lambda _: World.from_numpy([[1]], board="torus", engine="hash"),
        lambda _: World.parse("x = 1, y = 1\n2o$?!"),
        lambda _: World.soup(16),
        lambda _: World.soup((0, 4)),
        lambda _: World.soup(density=float("nan")),
        lambda _: World.soup((4, 5), symmetry="C4"),
        lambda _: World.soup(root="a", seed=2),
        lambda _: World.scatter("acorn", 1, (2, 2)),
    ],
)
def test_bad_input_raises_and_changes_nothing(act):
    world = World("glider", board="walls:8x8")
    before = state_of(world)
    with pytest.raises(ValueError) as error:
        act(world)
    assert error.type is ValueError
    assert state_of(world) == before


def test_files_go_out_and_come_back():
    world = World("acorn")
    world.step(77)
    for name in ("a.rle", "a.mc.gz", "a.tiles"):
        world.save(Path(name))
        assert state_of(World(Path(name))) == state_of(world)
    assert world.to_rle() == Path("a.rle").read_text()
    assert World.parse(world.to_rle()).digest == world.digest
    with pytest.raises(FileNotFoundError, match="missing.rle") as error:
        World("missing.rle")
    assert error.value.errno == errno.ENOENT
    with pytest.raises(FileNotFoundError):
        world.save("missing/a.rle")
    with pytest.raises(NotADirectoryError):
        world.save("a.rle/a.rle")
    Path("folder.rle").mkdir()
    with pytest.raises(IsADirectoryError):
        World("folder.rle")


def test_saving_warns_of_what_is_lost() -> None:
    world = World("glider")
    world.step(40)
    with pytest.warns(UserWarning, match="a.cells: .*position") as caught:
        world.save("a.cells")
    assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        world.save("a.rle")


def test_worlds_are_equal_by_value() -> None:
    assert World("glider") == World("glider", engine="hash", threads=1)
    assert World() == World()
    later, moved = World("block"), World()
    later.step()
    moved.place("block", 1, 0)
    for other in (
        later,
        moved,
        World("tub"),
        World("block", rule="B36/S23"),
        World("block", board="torus:9x9"),
        4,
    ):
        assert World("block") != other
    vast, other = blocks(40), blocks(40)
    assert vast == other
    other.set(0, 1, False)
    other.set(4, 4)
    assert vast.population == other.population
    assert vast != other


def test_placing_never_changes_the_rule_of_a_pattern_unasked() -> None:
    for name, rule in ("high", "B36/S23"), ("life", "B3/S23"), ("brain", "B2/S/C3"):
        Path(f"{name}.rle").write_text(f"x = 3, y = 1, rule = {rule}\n3o!")
    world = World("glider", board="torus:50x50")
    world.place("high.rle", 10, 0)
    world.place("block", 20, 0)
    assert (world.rule, world.board, world.population) == ("B36/S23", "torus:50x50", 12)
    stepped = World("glider")
    stepped.step()
    for target, name in (
        (world, "life"),
        (world.copy(), "life"),
        (World("life.rle"), "high"),
        (stepped, "high"),
    ):
        before = target.copy()
        with pytest.raises(ValueError, match="is for the rule"):
            target.place(f"{name}.rle", 30, 0)
        assert target == before
    for chosen in World(rule="B3/S23"), World():
        with pytest.raises(ValueError):
            chosen.place("brain.rle")
    chosen = World(rule="B3/S23")
    chosen.place("high.rle")
    assert (chosen.rule, chosen.population) == ("B3/S23", 3)


def test_the_programs_warnings_are_pythons():
    with pytest.warns(UserWarning, match="negative generation") as caught:
        World.parse("#CXRLE Gen=-4\nx = 1, y = 1\no!")
    assert caught[0].filename == __file__


def test_a_limit_leaves_the_world_usable():
    world = World.soup((64, 64), rule="B2/S", engine="tiles", max_memory=2**19)
    with pytest.raises(LimitError, match="memory limit"):
        world.step(10**6)
    unlimited = World.soup((64, 64), rule="B2/S")
    unlimited.step(world.generation)
    assert world.generation > 0
    assert world.digest == unlimited.digest

    glider = World()
    glider.place("glider", 2**61 - 2000, 0)
    with pytest.raises(LimitError, match="range of coordinates"):
        glider.step(10**6)
    assert glider.population == 5

    vast = blocks(40)
    for act in (
        vast.cells,
        vast.to_numpy,
        vast.to_rle,
        lambda: vast.digest,
        lambda: glider.place(vast),
        lambda: World.soup((2**30, 2**30)),
    ):
        with pytest.raises(LimitError):
            act()
    assert vast.to_numpy(0, 0, 80, 80).sum() == 400


@pytest.mark.parametrize(
    "duplicate", [World.copy, copy.copy, copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))]
)
def test_a_duplicate_is_equal_and_apart(duplicate):
    for world in (
        World(),
        World.scatter("glider", 9, (9000, 9000)),
        World.soup(rule="B01/S2", board="torus"),
        blocks(40),
    ):
        world.step(301)
        before = state_of(world)
        other = duplicate(world)
        assert state_of(other) == before
        assert np.array_equal(other.to_numpy(-20, -20, 60, 60), world.to_numpy(-20, -20, 60, 60))
        other.set(3, 3, not other.alive(3, 3))
        other.step(1)
        assert state_of(world) == before


def test_a_pickle_names_nothing_private():
    assert pickle.dumps(World(), 0).count(b"ctilelife\nWorld\n") == 1


def test_repr_says_what_it_holds():
    assert (
        repr(World("gosper-gun")) == "<tilelife.World B3/S23, generation 0, population 36 in 36x9 at (0, 0)>"
    )
    assert (
        repr(World(board="torus:4x5")) == "<tilelife.World B3/S23 on torus:4x5, generation 0, population 0>"
    )


def test_the_picture_is_the_programs_at_any_size(program) -> None:
    world = World("r-pentomino")
    world.step(10**6)
    world.save("ours.png")
    program("run r-pentomino -g 1e6 -f none -o theirs.png")
    assert Path("ours.png").read_bytes() == Path("theirs.png").read_bytes() == world.to_png(1600)
    assert world._repr_png_() == world.to_png()
    corners = World()
    corners.set_cells([(-(2**61), -(2**61)), (2**61 - 1, 2**61 - 1)])
    for each in (world, corners, blocks(62), World()):
        for size in (1, 4, 100, 300):
            assert max(struct.unpack(">II", each.to_png(size)[16:24])) <= size


def test_all_that_is_public_has_a_docstring():
    for thing in [getattr(tilelife, name) for name in tilelife.__all__]:
        members = [member for name, member in vars(thing).items() if not name.startswith("_")]
        assert all(inspect.getdoc(part) for part in [thing, *members]), thing


def test_the_stub_names_the_modules_methods():
    stub = ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text())
    handle = next(node for node in stub.body if getattr(node, "name", "") == "Handle")
    assert {method.name for method in handle.body} == {"__init__"} | {
        name for name in vars(_core.Handle) if name[0] != "_"
    }
