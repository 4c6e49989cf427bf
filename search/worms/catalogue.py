"""What is known about each worm, and what that leaves of the decision tree."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from wormery.search.worms.gardner import gardner
from wormery.search.worms.rules import Decision, Rule, digits_of, next_turns

# Why a capped worm went no further.
MAX_STEPS, MEMORY, PAUSED = "max-steps", "memory", "paused"
HIGHWAY, SPIRAL, SELF_SIMILAR = KINDS = "highway", "spiral", "self-similar"


class Escape(NamedTuple):
    """How a proved worm goes on for ever. docs/catalogue.md defines the figures."""

    kind: str | None = None
    period: int | None = None
    shift_x: int | None = None
    shift_y: int | None = None
    sides: int | None = None


@dataclass(frozen=True)
class Entry:
    """One worm. A proved one has no steps, position or size: none would be its last."""

    rule: str = field(init=False)
    decisions: tuple[Decision, ...]
    fate: Literal["died", "capped", "infinite"]
    steps: int | None = None
    x: int | None = None
    y: int | None = None
    vertices: int | None = None
    radius: int | None = None
    shape: str | None = None
    gardner: str | None = field(init=False)
    reason: str | None = None
    proof_tried: bool = False
    run_id: int | None = field(default=None, compare=False)
    kind: str | None = None
    period: int | None = None
    shift_x: int | None = None
    shift_y: int | None = None
    sides: int | None = None
    symmetry: str | None = None

    def __post_init__(self) -> None:
        """These are fields and not properties, so that a DataFrame of entries has them."""
        object.__setattr__(self, "rule", digits_of(self.decisions))
        object.__setattr__(self, "gardner", gardner(self.decisions))

    @property
    def depth(self) -> tuple[bool, int, bool, bool]:
        """Of two results for one rule, the one with the greater depth says more."""
        return self.fate != "capped", self.steps or 0, not self.lacks_shape, self.proof_tried

    @property
    def lacks_shape(self) -> bool:
        """An older release stored its death, and the trail is gone."""
        return self.fate == "died" and self.symmetry is None

    @property
    def escape(self) -> Escape:
        return Escape(self.kind, self.period, self.shift_x, self.shift_y, self.sides)


@dataclass(frozen=True)
class StoredPath:
    """A worm's first `steps` headings, packed. `whole` if they run to its death."""

    steps: int
    whole: bool
    packed: bytes


@dataclass(frozen=True)
class Finding:
    """An entry with its evidence. `certificate` is compressed JSON."""

    entry: Entry
    path: StoredPath
    certificate: bytes | None = None


def prefixes(rule: str) -> list[str]:
    """From the empty rule to `rule` itself."""
    return [rule[:length] for length in range(len(rule) + 1)]


def following(entries: Iterable[Entry], rule: Rule) -> list[Entry]:
    """The worms that follow a rule, or its mirror image, as far as both go."""
    canonical = rule.canonical()
    return [entry for entry in entries if canonical.allows(entry.decisions)]


class Catalogue:
    """Entries by rule. No rule is a prefix of another."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = {entry.rule: entry for entry in entries}
        self._split = {prefix for rule in self.entries for prefix in prefixes(rule)[:-1]}

    def offer(self, entry: Entry) -> bool:
        """Take an entry if it says more than is known. It replaces its prefix."""
        rule = entry.rule
        known = self.entries.get(rule)
        if rule in self._split or (known and known.depth >= entry.depth):
            return False
        for prefix in prefixes(rule)[:-1]:
            self.entries.pop(prefix, None)
            self._split.add(prefix)
        self.entries[rule] = entry
        return True

    def gaps(self) -> list[tuple[Decision, ...]]:
        """The decisions that lead to each branch with no entry at or below it."""
        if not self.entries:
            return [()]
        found = {
            digits_of(branch): branch
            for entry in self.entries.values()
            for earlier, (step, situation, _) in enumerate(entry.decisions)
            for branch in branches(entry.decisions[:earlier], step, situation)
        }
        covered = self.entries.keys() | self._split
        return [found[rule] for rule in sorted(found.keys() - covered)]


def branches(
    decisions: tuple[Decision, ...], step: int, situation: int
) -> Iterator[tuple[Decision, ...]]:
    for turn in next_turns(len(decisions), situation):
        yield (*decisions, Decision(step, situation, turn))


@dataclass(frozen=True)
class WormSummary:
    """`gaps` counts the branches of the decision tree that have not been run."""

    rules: int
    died: int
    infinite: int
    capped: list[Entry]
    shapes: int
    longest: Entry | None
    gaps: int


def summarise_worms(entries: Sequence[Entry]) -> WormSummary:
    fates = Counter(entry.fate for entry in entries)
    dead = [entry for entry in entries if entry.fate == "died"]
    return WormSummary(
        rules=len(entries),
        died=fates["died"],
        infinite=fates["infinite"],
        capped=[entry for entry in entries if entry.fate == "capped"],
        shapes=len({entry.shape for entry in dead} - {None}),
        longest=max(dead, key=lambda entry: entry.steps or 0, default=None),
        gaps=len(Catalogue(entries).gaps()),
    )
