"""The grid's twelve rotations and reflections, and the groups that they form."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

# Cn has n rotations, counting the identity. Dn has n reflections too.
SYMMETRIES = ("C1", "C2", "C3", "C6", "D1", "D2", "D3", "D6")


class Shape(NamedTuple):
    digest: str
    symmetry: str


def images(x: Any, y: Any) -> Iterator[tuple[Any, Any]]:
    """Of a point, or of arrays of them. Those numbered 1, 3, 5... are mirrored."""
    for _ in range(6):
        x, y = x - y, x
        yield x, y
        yield y, x


def least_image(forms: Iterable[tuple[int, bytes]]) -> tuple[bytes, str]:
    """The least form of some numbered images, and the symmetry of the shape.

    Any image is met once for each symmetry, so give all those that might be the least.
    """
    least, numbers = b"", list[int]()
    for number, form in forms:
        if not numbers or form < least:
            least, numbers = form, []
        if form == least:
            numbers.append(number)
    has_mirror = len({number % 2 for number in numbers}) == 2
    return least, f"D{len(numbers) // 2}" if has_mirror else f"C{len(numbers)}"
