from wormery.search.worms.engines.deep.pacing import USUAL, Pace


def test_a_costly_failure_does_not_hide_the_next_polygon():
    pace, memo = Pace(USUAL), []
    pace.judge(cost=10**10, saved=0)
    while pace.watch_length == USUAL.glance:
        memo.append(pace.memo_due)
        pace.judge(cost=USUAL.glance, saved=0)
    assert max(memo) == USUAL.memo_between_glances
    assert sum(memo) + pace.memo_due == USUAL.longest_spell


def test_a_jump_in_a_glance_ends_the_spell():
    pace = Pace(USUAL)
    pace.judge(cost=10**10, saved=0)
    pace.judge(cost=1000, saved=10**9)
    assert (pace.memo_due, pace.watch_length) == (0, USUAL.first_watch)


def test_shorter_legs_are_looked_for_only_after_a_large_gain():
    pace, shortest = Pace(USUAL), []
    for saved in 2000, 10**9, 2000:
        pace.judge(cost=1000, saved=saved)
        shortest.append(pace.shortest_leg)
    assert shortest == [64, 32, 64]
