r"""The triangular grid. Directions run clockwise on screen, where y points down:

        4   5           A vertex is a 6-bit mask of its eaten edges, by direction.
         \ /            A situation is that mask turned so that the worm heads along 0.
      3 --o-- 0         Its tail is then bit 3, and a turn is the direction it leaves by.
         / \
        2   1
"""

MOVES = ((1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1))
TAIL = 3
ALL_EATEN = 0b111111


def opposite(direction: int) -> int:
    return (direction + 3) % 6


def distance(x: int, y: int) -> int:
    """From the origin, in steps."""
    return max(abs(x), abs(y), abs(x - y))


def situation_at(eaten: int, heading: int) -> int:
    """What a worm sees as it arrives at a vertex where `eaten` was gone before."""
    return (eaten | eaten << 6) >> heading & ALL_EATEN | 1 << TAIL


def free_turns(situation: int) -> tuple[int, ...]:
    return tuple(turn for turn in range(6) if not situation >> turn & 1)


def mirror_turn(turn: int) -> int:
    return -turn % 6


def mirror_situation(situation: int) -> int:
    return sum(1 << mirror_turn(turn) for turn in range(6) if situation >> turn & 1)


SITUATIONS = tuple(seen for seen in range(64) if seen >> TAIL & 1)
