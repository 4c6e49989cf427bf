"""From the bytes of a file to its patterns. The format is recognised from the contents."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BufferedReader
from itertools import chain, takewhile

from wormery.search.errors import BadInput, Complain, raise_it
from wormery.search.life.patterns import apgcodes
from wormery.search.life.patterns.files.formats import (
    coordinates,
    macrocell,
    matrix,
    mcell,
    plain_rle,
    plaintext,
    rle,
)
from wormery.search.life.patterns.files.pattern import MAX_TITLE, Pattern
from wormery.search.life.patterns.files.rules import rule_in_comments
from wormery.search.life.patterns.files.sections import sections, within_prose
from wormery.search.life.patterns.files.streams import pieces_of, plain_text
from wormery.search.life.patterns.files.text import PAIR, Fault, Text
from wormery.search.life.patterns.names import find_named
from wormery.search.life.rules.rule import LIFE

APGCODE = re.compile(r"(?:x[spq]|yl|ov_[spq])[0-9]+(?:_\w*)?")

_TITLE = re.compile(r"\s*+(?:#N\s|!\s*+(?i:name):)\s*+(.+)")


def read_patterns(
    file: BufferedReader, name: str, complain: Complain = raise_it
) -> Iterator[Pattern]:
    """One pattern or more, read as they are asked for. A fault is `name, line N: cause`."""
    return _parsed(pieces_of(file, name), name, complain)


def parse_patterns(string: str, name: str, complain: Complain = raise_it) -> Iterator[Pattern]:
    return _parsed([Text(plain_text(string, name))], name, complain)


def _parsed(pieces: Iterable[Text], name: str, complain: Complain) -> Iterator[Pattern]:
    is_empty = True
    for found in chain.from_iterable(map(_in_piece, pieces)):
        is_empty = False
        if isinstance(found, Fault):
            complain(BadInput(f"{name}, {found}"))
        else:
            yield found
    if is_empty:
        raise BadInput(f"{name}, line 1: the file holds no pattern")


def _in_piece(piece: Text) -> Iterator[Pattern | Fault]:
    rest = yield from plain_rle.read_leading(piece)
    if rest.string:
        yield from _patterns_or_faults(sections(rest))


def _patterns_or_faults(texts: Iterator[Text]) -> Iterator[Pattern | Fault]:
    """A fault ends only its own section."""
    for text in texts:
        try:
            yield from _patterns(text)
        except Fault as fault:
            yield fault


def _patterns(text: Text) -> Iterator[Pattern | Fault]:
    number, first = next(text.content(), (text.first_line, ""))
    after = Text("")
    if header := rle.HEADER.search(text.string):
        yield from _patterns_in_prose(text.before(header.start()))
        number = text.line_at(header.start())
        pattern, after = rle.read(text)
    elif macrocell.BANNER.match(first):
        pattern = macrocell.read(text)
    elif mcell.BANNER.search(text.string):
        pattern = mcell.read(text)
    elif APGCODE.fullmatch(first) or _is_list_of_names(text):
        yield from _apgcodes(text)
        return
    elif "=" in first.partition("!")[0]:
        raise rle.refuse_header(first, number)
    elif first and coordinates.BANNER.search(text.string):
        pattern = coordinates.read(text)
    elif matrix.is_matrix(text):
        pattern = matrix.read(text)
    elif any(map(PAIR.fullmatch, text.first_content(2))):
        pattern = coordinates.read(text)
    elif plaintext.is_picture(text):
        pattern = plaintext.read(text)
    elif first:
        try:
            pattern, after = rle.read(text)
        except Fault as fault:  # in what may be the first of a list
            yield fault
            end = text.string.find("!", text.string.index(first)) + 1
            yield from _patterns_in_prose(text.after(end or len(text.string)))
            return
    else:
        return
    yield replace(pattern, line=number, title=_title(text, number))
    yield from _patterns_in_prose(after)


def _patterns_in_prose(text: Text) -> Iterator[Pattern | Fault]:
    if text.string.strip():
        yield from _patterns_or_faults(within_prose(text))


def _title(text: Text, first_line: int) -> str | None:
    above = takewhile(lambda line: line[0] < first_line, text.lines())
    titles = [match[1][:MAX_TITLE] for _, line in above if (match := _TITLE.match(line))]
    return titles[-1] if titles else None


def _is_list_of_names(text: Text) -> bool:
    """A name above anything else is only a title."""
    lines = (line for _, line in text.content())
    return bool(find_named(next(lines, ""))) and all(
        find_named(line) or APGCODE.fullmatch(line) for line in lines
    )


def _apgcodes(text: Text) -> Iterator[Pattern | Fault]:
    """One a line, or names of objects, and then whatever follows them."""
    rule = rule_in_comments(text)
    for number, line in text.content():
        named = find_named(line)
        if not (named or APGCODE.fullmatch(line)):
            rest = text.string.split("\n", number - text.first_line)[-1]
            yield from _patterns(Text(rest, number))
            return
        try:
            pattern = Pattern.around(apgcodes.decode(named.code if named else line), rule.board)
        except BadInput as error:
            yield Fault(number, error)
            continue
        foreign = named.rule if named and named.rule != LIFE else None
        yield replace(pattern, line=number, rule=rule.named or foreign, title=line[:MAX_TITLE])
