import numpy as np
import pytest
from hypothesis import given, strategies

from tests.catalogues import published
from tests.search.worms.twin import MOVES, any_rule, masks_of
from wormery.search.worms.engines.checkpoint import Checkpoint, decode
from wormery.search.worms.engines.choosing import Worm
from wormery.search.worms.engines.tracing import follow
from wormery.search.worms.engines.tree_building import from_tiles
from wormery.search.worms.rules import Rule
from wormery.search.worms.shapes import of_trees
from wormery.search.worms.shapes.of_paths import path_shape
from wormery.search.worms.shapes.of_trees import BASES, PRIME, tree_shape
from wormery.search.worms.shapes.symmetries import SYMMETRIES

headings = strategies.lists(strategies.integers(0, 5), min_size=1, max_size=50)
DYING = {rule: int(row["steps"]) for rule, row in published().items() if row["kind"] == "dies"}


def vertices_of(steps):
    path = [(0, 0)]
    for step in steps:
        path.append((path[-1][0] + MOVES[step][0], path[-1][1] + MOVES[step][1]))
    return path


def slow_images(steps):
    """Six turned, and then six mirrored."""
    for image in ([(sign * s + turn) % 6 for s in steps] for sign in (1, -1) for turn in range(6)):
        path = vertices_of(image)
        left, top = min(path)
        path = [(x - left, y - top) for x, y in path]
        yield sorted(sorted(path[i : i + 2]) for i in range(len(steps)))


def slow_shape(steps):
    images = list(slow_images(steps))
    turns, mirrors = images[:6].count(images[0]), images[6:].count(images[0])
    return repr(min(images)), f"D{mirrors}" if mirrors else f"C{turns}"


def of_path(steps):
    return path_shape(np.array(steps, np.uint8))


def of_tree(steps):
    """The steps must not take an edge twice."""
    path = vertices_of(steps)
    tiles = {}
    for number, step in enumerate(steps):
        ends = [(path[number], step), (path[number + 1], (step + 3) % 6)]
        for (x, y), direction in ends[: 1 if number + 1 == len(steps) else 2]:
            tile = tiles.setdefault((x // 6, y // 6), np.zeros((6, 6), np.uint8))
            tile[y % 6, x % 6] |= 1 << direction
    places, masks = np.array(list(tiles)), np.array(list(tiles.values()))
    return tree_shape(from_tiles(places, masks, path[-1], steps[-1]))


def is_a_trail(steps):
    path = vertices_of(steps)
    return len({frozenset(path[i : i + 2]) for i in range(len(steps))}) == len(steps)


def tree_of(rule, steps):
    worm = Worm(Rule(rule), 1 << 30)
    worm.advance(steps)
    return worm.tree()


def assert_same_classes(shapes, references):
    """Digests are equal exactly when the references are, and symmetries always."""
    pairs = set(zip(shapes, references, strict=True))
    assert len(pairs) == len({one[0] for one, _ in pairs}) == len({two[0] for _, two in pairs})
    assert all(one[1] == two[1] for one, two in pairs)


@given(headings, strategies.integers(0, 5))
def test_a_shape_survives_turning_mirroring_and_reversing(steps, turn):
    assert of_path([(turn - step) % 6 for step in steps]) == of_path(steps)
    assert of_path([(turn + step) % 6 for step in reversed(steps)]) == of_path(steps)


def test_digests_are_equal_exactly_when_shapes_are():
    walks = [[0, *rest] for rest in np.ndindex(6, 6, 6, 6)]
    assert_same_classes(map(of_path, walks), map(slow_shape, walks))
    trails = [walk for walk in walks[::3] if is_a_trail(walk)]
    assert_same_classes(map(of_tree, trails), map(slow_shape, trails))


def round_about(word, turn):
    return [(step + by) % 6 for by in range(0, 6, turn) for step in word]


EXAMPLES = {
    "C1": [0, 0, 1],
    "C2": [0, 1, 0],
    "C3": round_about([0, 0, 5, 1], 2),
    "C6": round_about([0, 0, 0, 5, 1], 1),
    "D1": [0, 1],
    "D2": [0],
    "D3": [0, 2, 4],
    "D6": [0, 1, 2, 3, 4, 5],
}


@pytest.mark.parametrize("name", SYMMETRIES)
def test_each_group_is_named(name):
    steps = EXAMPLES[name]
    assert of_path(steps).symmetry == of_tree(steps).symmetry == slow_shape(steps)[1] == name


def test_short_worms_have_the_shapes_of_the_slow_twin():
    paths = [follow(Rule(rule), steps).headings for rule, steps in DYING.items() if steps < 700]
    assert len(paths) > 200
    assert_same_classes(map(path_shape, paths), (slow_shape(path.tolist()) for path in paths))


def test_trees_sort_the_329_shallow_deaths_as_their_paths_do():
    shallow = {rule: steps for rule, steps in DYING.items() if steps <= 10**7}
    by_tree = [tree_shape(tree_of(rule, steps)) for rule, steps in shallow.items()]
    by_path = [path_shape(follow(Rule(rule), steps).headings) for rule, steps in shallow.items()]
    assert_same_classes(by_tree, by_path)
    assert (len(by_tree), len(set(by_tree))) == (329, 247)


@given(any_rule, strategies.integers(1, 1500), strategies.sampled_from(BASES))
def test_a_fingerprint_is_the_sum_over_the_edges(rule, steps, bases):
    tree = tree_of(rule, steps)
    masks = masks_of(tree)
    masks[tree.position] = masks.get(tree.position, 0) | 1 << (tree.heading + 3) % 6
    terms = [
        pow(bases[0], 2 * x + dx, PRIME) * pow(bases[1], 2 * y + dy, PRIME)
        for (x, y), mask in masks.items()
        for direction, (dx, dy) in enumerate(MOVES)
        if mask >> direction & 1
    ]
    assert of_trees._fingerprint(tree, bases) == sum(terms) % PRIME


def test_the_largest_sums_do_not_overflow():
    values = np.array([0, 1, 2**31 - 1, 2**31, PRIME - 1, PRIME, PRIME + 4])
    blocks = np.arange(len(values), dtype=np.uint32).repeat(16).reshape(-1, 16)
    sums = np.empty_like(values)
    for weight in values.tolist():
        of_trees._sum_blocks(of_trees._frozen(blocks), values, np.full(16, weight), sums)
        assert (sums % PRIME).tolist() == [16 * v * weight % PRIME for v in values.tolist()]


def test_a_deep_shape_is_the_same_mirrored_or_from_a_checkpoint():
    rule, steps = "2145142", DYING["2145142"]
    tree = tree_of(rule, steps)
    saved = decode(Checkpoint(steps, (), tree).encode()).tree
    assert tree_shape(saved) == tree_shape(tree_of(Rule(rule).mirrored().digits, steps))
    assert tree_shape(saved) != tree_shape(tree_of(rule, steps - 1))


def test_a_line_past_64_bits_has_its_symmetry():
    assert tree_shape(tree_of("0", 10**30)).symmetry == "D2"
