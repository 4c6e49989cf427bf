"""The slow, obvious worm that the engines are compared with."""

from dataclasses import dataclass, field

from hypothesis import strategies

from tests.catalogues import published

MOVES = [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)]

any_rule = strategies.sampled_from(sorted(published()))


@dataclass
class Twin:
    path: list = field(default_factory=lambda: [(0, 0), (1, 0)])
    edges: set = field(default_factory=lambda: {frozenset([(0, 0), (1, 0)])})
    decision_steps: list = field(default_factory=list)
    state: str = "alive"

    @property
    def radius(self):
        return max(max(abs(x), abs(y), abs(x - y)) for x, y in self.path)


def slow_run(digits, cap):
    worm, heading, turns = Twin(), 0, {}
    while True:
        x, y = here = worm.path[-1]
        ahead = [(x + dx, y + dy) for dx, dy in MOVES[heading:] + MOVES[:heading]]
        free = tuple(t for t in range(6) if frozenset([here, ahead[t]]) not in worm.edges)
        if not free:
            worm.state = "died"
        if not free or len(worm.edges) == cap:
            return worm
        if len(free) > 1 and free not in turns:
            turns[free] = int(digits[len(turns)])
            worm.decision_steps.append(len(worm.edges))
        turn = turns.get(free, free[0])
        worm.edges.add(frozenset([here, ahead[turn]]))
        worm.path.append(ahead[turn])
        heading = (heading + turn) % 6


def masks_of(tree):
    """The mask of every vertex that a tree marks."""
    masks = {}

    def visit(height, block, x, y):
        if not height:
            for dy, line in enumerate(tree.leaves[block].tolist()):
                masks.update({(x + dx, y + dy): mask for dx, mask in enumerate(line) if mask})
            return
        side = 6 * 4 ** (height - 1)
        for child, below in enumerate(tree.levels[height - 1][block].tolist()):
            if below:
                visit(height - 1, below, x + child % 4 * side, y + child // 4 * side)

    visit(len(tree.levels), -1, -tree.origin[0], -tree.origin[1])
    return masks


def edges_of(tree):
    """Every edge that a tree marks."""
    return {
        frozenset([(x, y), (x + dx, y + dy)])
        for (x, y), eaten in masks_of(tree).items()
        for direction, (dx, dy) in enumerate(MOVES)
        if eaten >> direction & 1
    }
