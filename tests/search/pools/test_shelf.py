from wormery.search.pools.shelf import Shelf


def test_it_gives_a_thing_once_and_only_for_its_key():
    shelf = Shelf(seconds=3600)
    shelf.keep("a", 1)
    assert [shelf.take("a"), shelf.take("a")] == [1, None]
    shelf.keep("a", 1)
    assert [shelf.take("b"), shelf.take("a")] == [None, None]


def test_it_lets_go_when_the_time_is_up():
    shelf = Shelf(seconds=0)
    shelf.keep("a", 1)
    shelf._timer.join()
    assert shelf.take("a") is None
