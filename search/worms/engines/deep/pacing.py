"""When to watch for laps, and when to leave the worm to the memo.

Watching is several times slower than the memo, and repays that only if it leads to a jump. All
costs are counted in windows, not in seconds, so a run does the same on any machine.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    """These change the time that a run takes, never its result."""

    memo_before_watching: int = 1 << 21
    first_watch: int = 1 << 14
    longest_watch: int = 1 << 23
    # Memo for each window of a vain watch.
    least_doubt: float = 0.25
    most_doubt: float = 32
    # A long spell of the memo is broken by glances, lest it plod through a huge polygon.
    longest_spell: int = 1 << 28  # or as long as the stall has been
    memo_between_glances: int = 1 << 22
    glance: int = 1 << 16
    # Each a power of two. Shorter legs count as part of a corner, which can bring out a lap.
    shortest_legs: tuple[int, ...] = (64, 64, 64, 256, 64, 2048)
    shortest_leg_after_a_gain: int = 32  # The next polygon may start small, and is seen sooner.
    fewest_pieces_seen: int = 12
    fewest_legs_jumped: int = 64
    # Replaying is slow to start, so it is for long stalls, and may cost as much as the memo has.
    vain_watches_before_replaying: int = 8
    least_budget_for_replaying: int = 0
    pieces_before_replaying: int = 4096
    pieces_between_replays: int = 192
    most_kinds_of_piece: int = 1500
    site_radius: int = 1 << 16
    # A frozen zone is very slow to cross the wrong way, so freezing is a last resort.
    blocks_before_freezing: int = 1 << 21  # made in one stall
    narrowest_zone: int = 1 << 20
    margin_of_zone: int = 64
    survey: int = 1 << 21
    longest_catching_up: int = 1 << 24
    share_of_blocks_remade: float = 0.25


USUAL = Thresholds()
LARGE_GAIN = 8
WINDOWS_A_TRY, WINDOWS_A_STENCIL = 1000, 10
WINDOWS_A_NOTED_PIECE, WINDOWS_A_REPLAY, WINDOWS_A_PLAYED_BLOCK = 1000, 5000, 3
WINDOWS_A_REPLAYED_PIECE, WINDOWS_A_THAWING = 30, 10_000


def memo_cost(laps: int, legs: int, steps: int) -> int:
    """About what the memo would have spent on a jump. It skips the blocks of a leg that it has met
    at the same offset, so it pays for each height between the laps' width and the leg's length.
    """
    return legs * (4 + 2 * (steps // max(1, legs * laps)).bit_length())


class Pace:
    def __init__(self, thresholds: Thresholds) -> None:
        self.thresholds = thresholds
        self.memo_due = thresholds.memo_before_watching
        self.jumps = self.gains = self._failures = 0
        self.blocks_before_freezing = thresholds.blocks_before_freezing  # Each vain try doubles it.
        self._memo_in_stall = 0
        self._spell = 0  # What is left of it, after `memo_due` and a glance.
        self._needed = 0  # What recent jumps have cost. The same laps often come again.
        self._has_gained = False
        self._doubt = thresholds.most_doubt / 4

    @property
    def watch_length(self) -> int:
        if self._spell:
            return self.thresholds.glance
        doublings = min(self._failures, self.thresholds.longest_watch.bit_length())
        length = max(self.thresholds.first_watch << doublings, 2 * self._needed)
        return min(length, self.thresholds.longest_watch)

    @property
    def shortest_leg(self) -> int:
        choices = self.thresholds.shortest_legs
        if self._has_gained:
            return min(choices[0], self.thresholds.shortest_leg_after_a_gain)
        return choices[0 if self._spell else self._failures % len(choices)]

    @property
    def is_stalled(self) -> bool:
        return not self._spell and self._failures >= self.thresholds.vain_watches_before_replaying

    @property
    def budget_for_replaying(self) -> int:
        return max(self._memo_in_stall, self.thresholds.least_budget_for_replaying)

    def judge(self, cost: int, saved: int) -> None:
        """Say how a watch ended."""
        self.jumps += saved > 0
        self._has_gained = saved > LARGE_GAIN * cost
        self._needed = max(3 * self._needed // 4, cost * self._has_gained)
        if saved > cost:
            self.gains += 1
            self._failures = self._spell = self._memo_in_stall = 0
            self.blocks_before_freezing = self.thresholds.blocks_before_freezing
            self._doubt = max(self._doubt / 4, self.thresholds.least_doubt)
        elif not self._spell:
            longest = max(self.thresholds.longest_spell, self._memo_in_stall)
            self._spell = min(int(cost * self._doubt), longest)
            self._failures += not saved
            self._doubt = min(1.5 * self._doubt, self.thresholds.most_doubt)
        self.memo_due = min(self._spell, self.thresholds.memo_between_glances)
        self._spell -= self.memo_due
        self._memo_in_stall += self.memo_due
