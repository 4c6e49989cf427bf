"""Each condition of docs/deep.md, with a case that it alone stops.

Most use a made-up worm that zigzags down a strip, and turns at the specks on either side:

    lap 0    start *
                   * -> -> -> -> *
    lap 1          * <- <- <- <- *
                   * -> -> -> -> *
"""

import numpy as np
import pytest

from tests.search.worms.engines.jumps.ground import Walker, walker_of
from wormery.search.worms.engines.base import ROWS
from wormery.search.worms.engines.deep.arena.plane import Plane
from wormery.search.worms.engines.deep.jumps.families import LARGEST, Refused
from wormery.search.worms.engines.deep.jumps.jumping import Jump
from wormery.search.worms.engines.deep.jumps.laps import Corner, Lap, Piece

EAST, SOUTH, WEST = 0, 2, 3
SPECK = 1 << 4  # an edge that the worm never needs
# A visit is a heading, the mask found, and the way out.
RIGHT, LEFT = (EAST, 0, EAST), (WEST, 0, WEST)
AT_LEFT_WALL = [(WEST, SPECK, SOUTH), (SOUTH, SPECK | 2, EAST), RIGHT]
AT_RIGHT_WALL = [(EAST, SPECK, SOUTH), (SOUTH, SPECK, WEST), LEFT]
WIDTH, HEIGHT = 40, 30


def table_for(visits):
    table = np.zeros(3 * ROWS, np.int16)
    for heading, mask, out in visits:
        table[128 * heading + mask :: ROWS] = 1, 128 * out, mask | 1 << (heading + 3) % 6 | 1 << out
    return table


def plane_of(walker):
    plane = Plane(1 << 17, 0)
    plane.load(walker.tree(), 1 << 16, 1 << 12, 4, 0)
    return plane


def jump_for(walker, pieces, known=None):
    """A piece is a corner's start, visits and shift, and the word of the leg after it."""
    visits, made = [], []
    for start, corner, shift, word in pieces:
        first, middle = len(visits), len(visits) + len(corner)
        visits += corner + word
        made.append(Piece([Corner(start, first, middle, 0)], shift, middle, len(visits)))
    lap = Lap(np.array([128 * heading + mask for heading, mask, _ in visits], np.uint16), made)
    plane = plane_of(walker)
    return Jump(plane, table_for(known or visits), lap, 1 << 26), plane


def strip(narrowing=0):
    masks = {(0, y): SPECK | y % 2 * 2 for y in range(2 * HEIGHT)}
    for y in range(1, 2 * HEIGHT + 1):
        right = WIDTH - narrowing * ((y - 1) // 2), y
        masks[right] = masks.get(right, SPECK)
    return Walker(masks, (0, 0), WEST)


def zigzag(right=(WIDTH, 1), right_shift=(0, 2)):
    return [((0, 0), AT_LEFT_WALL, (0, 2), [RIGHT]), (right, AT_RIGHT_WALL, right_shift, [LEFT])]


def test_the_sound_zigzag_is_jumped_to_the_end_of_its_walls():
    walker = strip()
    jump, plane = jump_for(walker, zigzag())
    assert jump.make(10**9, 1) == HEIGHT
    for direction in ([SOUTH] + [EAST] * WIDTH + [SOUTH] + [WEST] * WIDTH) * HEIGHT:
        walker.leave_by(direction)
    assert walker_of(plane.tree()) == walker
    assert jump.steps(HEIGHT) == HEIGHT * (2 * WIDTH + 2)
    assert not jump.endless


@pytest.mark.parametrize("at, heading", [((0, 2), WEST), ((0, 0), SOUTH)])
def test_start(at, heading):
    with pytest.raises(Refused, match="head"):
        jump_for(Walker(strip().masks, at, heading), zigzag())


def test_rule():
    known = [*AT_LEFT_WALL, *AT_RIGHT_WALL]
    jump_for(strip(), zigzag(), known)
    with pytest.raises(Refused, match="headings"):
        jump_for(strip(), zigzag(), [visit for visit in known if visit != RIGHT])


@pytest.mark.parametrize(
    "corner",
    [
        [(SOUTH, SPECK, SOUTH), *AT_RIGHT_WALL[1:]],
        [AT_RIGHT_WALL[0], (5, SPECK, WEST), LEFT],
        [*AT_RIGHT_WALL[:2], (1, 0, WEST)],
    ],
    ids=["after a leg", "within a corner", "at its end"],
)
def test_headings(corner):
    with pytest.raises(Refused, match="headings"):
        jump_for(strip(), [zigzag()[0], ((WIDTH, 1), corner, (0, 2), [LEFT])])


def test_a_corner_must_lead_into_its_leg():
    with pytest.raises(Refused, match="headings"):
        jump_for(strip(), [zigzag()[0], ((WIDTH, 1), AT_RIGHT_WALL[:1], (0, 2), [LEFT])])


@pytest.mark.parametrize("change", [{"right": (WIDTH, 3)}, {"right_shift": (0, 4)}])
def test_joins(change):
    with pytest.raises(Refused, match="misses"):
        jump_for(strip(), zigzag(**change))


def test_length():
    """In lap 2 the right wall is left of the left one. Every visit still finds what it expects."""
    jump, _ = jump_for(strip(narrowing=30), zigzag(right_shift=(-30, 2)))
    assert jump._paint(3, 5) >= 0
    assert not jump.take(3)
    assert jump.make(10**9, 1) == 2


@pytest.mark.parametrize("at", [(17, 21), (17, 22), (1, 21), (WIDTH, 22)])
def test_ground(at):
    walker = strip()
    walker.masks[at] = walker.masks.get(at, 0) | 2
    jump, _ = jump_for(walker, zigzag())
    assert not jump.take(11)
    assert jump.make(10**9, 1) == 10


@pytest.mark.parametrize(
    "speck, most_steps, laps", [((99, 0), 10**9, 20), ((7, 21), 10**9, 10), ((99, 0), 170, 2)]
)
def test_a_hopeful_jump_goes_no_further(speck, most_steps, laps):
    """The right wall closes in, so the legs allow 20 laps."""
    results = []
    for hopeful in False, True:
        walker = strip(narrowing=2)
        walker.masks[speck] = 2
        jump, plane = jump_for(walker, zigzag(right_shift=(-2, 2)))
        assert jump.make(most_steps, 1, hopeful=hopeful) == laps
        results.append(walker_of(plane.tree()))
    assert results[0] == results[1]


# A path that crosses itself at its first vertex. It ends on its second one.
FIRST_PASS, SECOND_PASS = 1 << 4 | 1 << 0, 1 << 1 | 1 << 5
OPEN = [(1, 0, 0), (0, 0, 2), (2, 0, 4), (4, FIRST_PASS, 5), (5, 0, 1)]


def loop(visits):
    return [((0, 0), visits, (1, 0), visits)]


def test_its_own_trail():
    """The ground is bare, but lap 1 starts on a vertex that lap 0 has been through."""
    jump, _ = jump_for(Walker({(-9, -9): 1}, (0, 0), 1), loop(OPEN))
    assert not jump.take(2)
    assert jump.take(1)


def test_order_in_time():
    """The masks at the crossing follow from each other, but only if time runs backwards."""
    backwards = [(1, SECOND_PASS, 0), *OPEN[1:3], (4, 0, 5), OPEN[4]]
    for visits, sound in (OPEN, True), (backwards, False):
        jump, _ = jump_for(Walker({(-9, -9): 1}, (0, 0), 1), loop(visits), OPEN + backwards)
        assert jump.take(1) == sound


def test_cap():
    lap = 2 * WIDTH + 2
    for steps, laps in (7 * lap - 1, 6), (7 * lap, 7):
        assert jump_for(strip(), zigzag())[0].make(steps, 1) == laps


def straight(speck=None):
    masks = {(-1, 0): 1} | ({(speck, 0): SPECK} if speck else {})
    return jump_for(Walker(masks, (0, 0), EAST), [((0, 0), [RIGHT], (1, 0), [RIGHT])])


def test_the_root_grows_to_hold_the_laps():
    jump, plane = straight()
    assert jump.make(10**50, 1) == 10**50
    assert (plane.tree().steps(), plane.head().position) == (10**50 + 1, (10**50, 0))
    assert jump.endless


def test_laps_are_not_endless_if_something_lies_beyond_the_cap():
    jump, _ = straight(speck=10**8)
    assert jump.make(1000, 1) == 1000
    assert not jump.endless


def test_size():
    with pytest.raises(Refused, match="too large"):
        jump_for(strip(), zigzag(right_shift=(LARGEST, 2)))
