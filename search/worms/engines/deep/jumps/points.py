"""Vertices and moves, in Python's integers."""

Point = tuple[int, int]


def plus(a: Point, b: Point) -> Point:
    return a[0] + b[0], a[1] + b[1]


def minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1]


def dot(a: Point, b: Point) -> int:
    return a[0] * b[0] + a[1] * b[1]


def cross(a: Point, b: Point) -> int:
    return a[0] * b[1] - a[1] * b[0]


def copies_in(gap: Point, w: Point) -> int | None:
    """The n, of either sign, for which the gap is n w."""
    copies = gap[0] // w[0] if w[0] else gap[1] // w[1]
    return copies if gap == (copies * w[0], copies * w[1]) else None
