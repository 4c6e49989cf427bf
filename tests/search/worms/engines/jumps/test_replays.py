"""Replays eat what a plain worm eats, and each of their conditions stops a case of its own."""

import random
from dataclasses import replace
from functools import reduce
from itertools import accumulate

import pytest

from tests.search.worms.engines.jumps.ground import EAGER, Walker, random_start, walker_of
from tests.search.worms.engines.jumps.test_conditions import (
    AT_LEFT_WALL,
    AT_RIGHT_WALL,
    EAST,
    LEFT,
    RIGHT,
    SOUTH,
    WEST,
    WIDTH,
    plane_of,
    strip,
    table_for,
)
from tests.search.worms.engines.jumps.test_exactness import (
    POLYGON_MAKERS,
    contents,
    decisions_of,
)
from wormery.search.worms.engines.deep import sizes
from wormery.search.worms.engines.deep.engine import DeepEngine
from wormery.search.worms.engines.deep.jumps.families import Refused
from wormery.search.worms.engines.deep.memo import pieces
from wormery.search.worms.engines.deep.memo.pieces import NEVER
from wormery.search.worms.engines.deep.replays import playing, replayer
from wormery.search.worms.engines.deep.replays.chunks import Chunks
from wormery.search.worms.engines.deep.replays.history import History
from wormery.search.worms.engines.deep.replays.playing import Player
from wormery.search.worms.engines.deep.replays.replayer import replay
from wormery.search.worms.engines.deep.replays.stretches import joined, link, listed, parts
from wormery.search.worms.engines.stepper import Stepper
from wormery.search.worms.engines.tree import side_of
from wormery.search.worms.rules import Rule

ONLY_REPLAYS = replace(
    EAGER,
    shortest_legs=(16,),
    fewest_pieces_seen=NEVER,
    vain_watches_before_replaying=0,
    least_budget_for_replaying=1 << 60,
    pieces_before_replaying=20,
    pieces_between_replays=10,
    site_radius=24,
)
TABLE = table_for([*AT_LEFT_WALL, *AT_RIGHT_WALL])


@pytest.fixture
def replayed(monkeypatch):
    """The stretches that were taken."""
    taken = []

    def noting(plane, player, stretch, *rest):
        steps = replay(plane, player, stretch, *rest)
        taken.extend([stretch] * (steps > 0))
        return steps

    monkeypatch.setattr(replayer, "replay", noting)
    return taken


@pytest.mark.parametrize("cramped", [False, True])
def test_it_equals_a_plain_worm_among_eaten_edges(replayed, cramped, monkeypatch):
    if cramped:
        monkeypatch.setattr(playing, "BLOCKS_A_CALL", 150)
        monkeypatch.setattr(playing, "MOST_WORDS", 4000)
        monkeypatch.setattr(sizes, "tables_for", lambda *_: sizes.Tables(300, 64, 1 << 12, 2, 64))
    for seed in range(cramped, 72, 3):
        walker, decisions = random_start(seed, decisions_of(POLYGON_MAKERS[seed]))
        engine = DeepEngine(walker.tree(), decisions, 1 << 28, thresholds=ONLY_REPLAYS)
        first, more = engine.steps, random.Random(seed).randint(1, 100_000)
        engine.follow(Rule(""), first + more)
        assert engine.steps == first + walker.walk(decisions, more), seed
        assert walker_of(engine.tree()) == walker, seed
    assert sum(bool(stretch.bands) for stretch in replayed) > 10


def test_it_equals_the_stepper_on_long_links(replayed):
    engine = DeepEngine(Stepper(1).tree(), (), 1 << 28, thresholds=ONLY_REPLAYS)
    stepper, rule, cap = Stepper(10**7), Rule("1044001"), 3_333_333
    assert engine.follow(rule, cap) == stepper.follow(rule, cap)
    assert (engine.position, contents(engine.tree())) == (
        stepper.position,
        contents(stepper.tree()),
    )
    assert max(stretch.pieces for stretch in replayed) > 100


def stretch_of(site, visits):
    return listed(site, [128 * heading + mask for heading, mask, _ in visits], TABLE.tolist())


def zigzag(laps, widening=0):
    """Its cursors start at (0, 0) and, on the right, (WIDTH - 1, 0)."""
    there = link(stretch_of(0, [RIGHT]), 1, (1 + widening, 1))
    back = link(stretch_of(1, [LEFT]), 0, (-1, 1))
    lap = [stretch_of(0, AT_LEFT_WALL[:2]), there, stretch_of(1, AT_RIGHT_WALL[:2]), back]
    return reduce(joined, [replace(reduce(joined, lap), pieces=1)] * laps)


def play(walker, stretch, right=(WIDTH - 1, 0), most_steps=10**9, height=0):
    plane = plane_of(walker)
    plane.root, plane.height = (
        plane.raised(plane.root, plane.height, height),
        max(height, plane.height),
    )
    steps = replay(plane, Player(plane, TABLE, 10**6), stretch, {0: (0, 0), 1: right}, most_steps)
    return steps, walker_of(plane.tree())


def test_the_sound_zigzag_is_replayed():
    walker = strip()
    result = play(walker, zigzag(20))
    for direction in ([SOUTH] + [EAST] * WIDTH + [SOUTH] + [WEST] * WIDTH) * 20:
        walker.leave_by(direction)
    assert result == (20 * (2 * WIDTH + 2), walker)


@pytest.mark.parametrize("at, heading", [((0, 2), WEST), ((0, 0), SOUTH)])
def test_start(at, heading):
    walker = Walker(strip().masks, at, heading)
    assert play(walker, zigzag(3)) == (0, walker)


def test_rule_and_headings():
    for visits in [(EAST, 5, EAST)], [RIGHT, LEFT]:
        with pytest.raises(Refused, match="headings"):
            stretch_of(0, visits)
    for second in stretch_of(0, [LEFT]), stretch_of(1, [RIGHT]):
        with pytest.raises(Refused, match="headings"):
            joined(stretch_of(0, [RIGHT]), second)
    with pytest.raises(Refused, match="repeat"):
        link(stretch_of(0, AT_LEFT_WALL), 1, (0, 0))


def test_joins():
    """The link goes along row 1, and the corner after it is on row 3."""
    there = zigzag(1).halves[0]
    assert play(strip(), there)[0]
    assert not play(strip(), there, right=(WIDTH - 1, 2))[0]


def test_all_the_links_of_a_route_must_join():
    there = zigzag(1).halves[0]
    askew = joined(there, link(stretch_of(1, [LEFT]), 0, (-1, 3)))
    with pytest.raises(Refused, match="both"):
        joined(askew, zigzag(1))


def test_length():
    """In its third lap, the right wall is left of the left one."""
    walker, right = strip(narrowing=30), (WIDTH + 29, 0)
    assert play(walker, zigzag(2, widening=-30), right)[0]
    assert not play(walker, zigzag(3, widening=-30), right)[0]


@pytest.mark.parametrize("at", [(17, 21), (17, 22), (1, 21), (WIDTH, 22)])
def test_ground(at):
    walker = strip()
    walker.masks[at] = walker.masks.get(at, 0) | 2
    assert play(walker, zigzag(10))[0]
    assert play(walker, zigzag(11)) == (0, walker)


def test_cap():
    steps = 3 * (2 * WIDTH + 2)
    assert play(strip(), zigzag(3), most_steps=steps)[0] == steps
    assert play(strip(), zigzag(3), most_steps=steps - 1) == (0, strip())


def test_size():
    """The tallest root that is allowed still gives the right trail."""
    tallest = max(height for height in range(40) if side_of(height) <= replayer.LARGEST_PRODUCT)
    assert play(strip(), zigzag(20), height=tallest) == play(strip(), zigzag(20))
    assert play(strip(), zigzag(20), height=tallest + 1) == (0, strip())


def watch_of(lengths, x):
    """Of pieces that go straight on from (x, 0), each that many steps."""
    watch = pieces.new_watch(1 << 20)
    watch.visits[0], watch.state["piece"] = 128 * EAST, len(lengths)
    watch.pieces[:, [pieces.END, pieces.PERIOD]] = 1
    watch.pieces[: len(lengths) + 1, pieces.X] = list(accumulate(lengths, initial=x))
    return watch


def test_guesses_keep_up_with_a_counter_whose_long_carries_end_alike():
    lengths = []
    for count in range(3, 1 << 10):
        lengths += [3 + (count & -count).bit_length()] + [1] * 10 + [2, 3]
    history, now, guesses = History(TABLE.tolist(), 1 << 20), 0, 0
    while now + 12 < len(lengths):
        x = sum(lengths[:now])
        history.add_watched(watch_of(lengths[now : now + 12], x), (x, 0), most_kinds=99)
        now, guesses = now + 12, guesses + 1
        guess = [
            one
            for part in history.guess()
            for n in range(part.pieces)
            for one in parts(part, n, n + 1)
        ]
        for piece, length in zip(guess, lengths[now:], strict=False):
            if piece.moves != {0: (length, 0)}:
                break
            history.add(piece)
            now += 1
    assert guesses <= 2 * 10 + 2  # two for each doubling


def test_a_counters_trail_has_few_distinct_chunks():
    kinds = [replace(stretch_of(0, [RIGHT] * n), pieces=1) for n in range(1, 15)]
    ruler = [kinds[(n & -n).bit_length() - 1] for n in range(1, 1 << 13)]
    chunks = Chunks()
    for piece in ruler[:4096]:
        chunks.append(piece)
    for stretch in parts(chunks.whole(), 0, 4095):
        chunks.append(stretch)
    whole = chunks.whole()
    assert [parts(whole, n, n + 1)[0] for n in range(whole.pieces)] == ruler
    assert chunks.joined.cache_info().currsize < 400


def test_replays_that_do_not_repay_their_work_are_given_up(replayed):
    thrifty = replace(ONLY_REPLAYS, least_budget_for_replaying=0, least_doubt=0, most_doubt=0)
    DeepEngine(Stepper(1).tree(), (), 1 << 28, thresholds=thrifty).follow(
        Rule("1044001"), 3_333_333
    )
    assert not replayed
