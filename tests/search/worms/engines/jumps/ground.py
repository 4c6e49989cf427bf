"""Worms that start among edges already eaten, and the slow twin of a jump."""

import random
from dataclasses import dataclass

import numpy as np

from tests.search.worms.twin import MOVES, masks_of
from wormery.search.worms.engines.deep.pacing import Thresholds
from wormery.search.worms.engines.tree_building import from_tiles
from wormery.search.worms.grid import SITUATIONS, free_turns
from wormery.search.worms.rules import Decision

EAGER = Thresholds(
    memo_before_watching=0,
    first_watch=64,
    longest_watch=1 << 12,
    least_doubt=0,
    most_doubt=0,
    shortest_legs=(8, 16, 8, 64),
    fewest_pieces_seen=3,
    fewest_legs_jumped=1,
)


def step_from(at, direction):
    return at[0] + MOVES[direction][0], at[1] + MOVES[direction][1]


def flip(masks, at, direction):
    far_end = step_from(at, direction)
    masks[at] = masks.get(at, 0) ^ 1 << direction
    masks[far_end] = masks.get(far_end, 0) ^ 1 << (direction + 3) % 6
    return far_end


@dataclass
class Walker:
    """`masks` are as in a tree: the edge of arrival is not yet marked at the head."""

    masks: dict
    at: tuple
    heading: int

    def copy(self):
        return Walker(dict(self.masks), self.at, self.heading)

    def leave_by(self, direction):
        self.masks[self.at] = self.mask | 1 << (self.heading + 3) % 6 | 1 << direction
        self.at, self.heading = step_from(self.at, direction), direction

    @property
    def mask(self):
        return self.masks.get(self.at, 0)

    def walk(self, decisions, steps):
        """Returns the steps taken, which are fewer only if it dies."""
        turns = {made.situation: made.turn for made in decisions}
        for step in range(steps):
            seen = (self.mask * 65 >> self.heading | 8) & 63
            if seen == 63:
                return step
            self.leave_by((self.heading + turns.get(seen, (63 ^ seen).bit_length() - 1)) % 6)
        return steps

    def tree(self):
        tiles = {}
        for (x, y), mask in {self.at: 0, **self.masks}.items():
            tiles.setdefault((x // 6, y // 6), np.zeros((6, 6), np.uint8))[y % 6, x % 6] = mask
        places, cells = np.array(list(tiles)), np.array(list(tiles.values()))
        return from_tiles(places, cells, self.at, self.heading)


def walker_of(tree):
    return Walker(masks_of(tree), tree.position, tree.heading)


def random_start(seed, decisions):
    """Walls and specks round the origin, and `decisions` with a random turn for the rest.

    The walls are closed, and so have no loose ends to die at.
    """
    chance, masks = random.Random(seed), {}
    for _ in range(chance.randint(1, 6)):
        at = chance.randint(-70, 70), chance.randint(-70, 70)
        zigzag = [chance.choice([0, 0, 1, 2]) for _ in range(chance.randint(1, 3))]
        side, first = zigzag * chance.choice([1, 1, 20, 60]), chance.randrange(6)
        for turn in range(first, first + 6, chance.choice([1, 2])):
            for direction in side:
                at = flip(masks, at, (direction + turn) % 6)
    masks[0, 0] = masks.get((0, 0), 0) | 1
    masks[1, 0] = masks.get((1, 0), 0) & ~8
    turns = {seen: chance.choice(free_turns(seen)) for seen in SITUATIONS if seen != 63}
    turns |= {made.situation: made.turn for made in decisions}
    masks = {at: mask for at, mask in masks.items() if mask}
    return Walker(masks, (1, 0), 0), [Decision(1, *choice) for choice in turns.items()]


def follow_laps(walker, lap, exits):
    """Yields after each lap that the walker takes as predicted, visit by visit."""

    def takes(visits):
        for visit in visits.tolist():
            if visit != 128 * walker.heading + walker.mask or visit not in exits:
                return False
            walker.leave_by(exits[visit])
        return True

    for number in range(10**9):
        for place, piece in enumerate(lap.pieces, start=1):
            corner, word = piece.corner(number), lap.visits[piece.first : piece.end]
            wraps, place = divmod(place, len(lap.pieces))
            following = lap.pieces[place].corner(number + wraps)
            if walker.at != corner.start or not takes(lap.visits[corner.first : corner.end]):
                return
            overrun = word[: following.overrun]
            end = following.start
            for visit in overrun.tolist():
                end = step_from(end, (exits[visit] + 3) % 6)
            while walker.at != end:
                gap = max(abs(walker.at[0] - end[0]), abs(walker.at[1] - end[1]))
                if (
                    not takes(word)
                    or max(abs(walker.at[0] - end[0]), abs(walker.at[1] - end[1])) >= gap
                ):
                    return
            if not takes(overrun):
                return
        yield
