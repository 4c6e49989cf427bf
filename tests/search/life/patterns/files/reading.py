import io

from wormery.search.life.patterns.files.reading import read_patterns


def read_all(data):
    file = io.BytesIO(data.encode() if isinstance(data, str) else data)
    return list(read_patterns(io.BufferedReader(file), "p.rle"))


def read(data):
    [pattern] = read_all(data)
    return pattern


def live(cells):
    return set(map(tuple, cells.tolist()))
