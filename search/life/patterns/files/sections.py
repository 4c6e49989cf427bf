"""Where one pattern ends and the next begins, in files that were joined or pasted together."""

import re
from collections.abc import Iterator

from wormery.search.life.patterns.files.formats import rle
from wormery.search.life.patterns.files.text import Text

# A line starts here, or would if the RLE before it had ended with a newline. The first test only
# saves time.
_START = r"(?<![^\n!])(?:^|(?<=[0-9bo$.A-Fxy]!)|(?<=^!)(?=[#x\[]))[ \t]*+"
_COMMENT = r"(?:#(?!L\s|[.#]++$)|(?i:rule)[ \t]*[:=]).*+"
_BANNER = r"(?i:\[M2\]|#MCell|#[ \t]*Life[ \t]*1\.0[56]|![ \t]*(?:Name:|\S+\.cells[ \t]*$))"
# Prose may say "x = 3, y = 4" too, so a rule or runs must follow.
_HEADER = rf"(?i:{rle.SIZES})(?=(?i:rule)|#|!|[0-9bo$.A-Fxy* \t]++(?:!|$))"
_LANDMARK = re.compile(
    rf"{_START}(?:(?P<banner>{_BANNER})|(?P<header>{_HEADER})|(?P<comment>{_COMMENT})|(?=\S))", re.M
)

# With no header: an apgcode alone on its line, two rows of a picture or more, or lines of runs.
# A whole line that starts and ends as runs do is a pattern too, so that its fault is reported.
_RUNS = r"[0-9bo$.Axy][0-9bo$.Axy \t]*+"
_LOOSE = re.compile(
    rf"""(?:^|(?<=!))[ \t]*+(?:
        (?P<apgcode> x[spq][0-9]+_[0-9a-z]+ [ \t]*+$ )
      | (?P<rows> [.Oo*\#]++[ \t]*+$ (?: \s++[.Oo*\#]++[ \t]*+$ )++ )
      | (?P<faulty> ^(?=[0-9]*+[bo][0-9bo]*+\$) [0-9bo$.Axy]++ [^\s!]++ ! [ \t]*+$ )
      | (?P<runs> (?![0-9. \t]++$) {_RUNS} (?: \n\s*+ (?:{_RUNS}(?=!|$)|\#.*+) )*+ (?:\s*+!)? )
    )""",
    re.M | re.X,
)
_BETWEEN_BARE_RUNS = re.compile(r"^[0-9bo$]++!\n(?=[0-9b$]*+o[0-9bo$]*+!$)", re.M)
_BLANK = re.compile(r"\s*+")
_PROSE_LINE = re.compile(r"^(?![ \t]*+(?:#[ \t]*[a-z]|![ \t]*rule)).+", re.I | re.M)
_NEARLY_A_HEADER = re.compile(r"\bx\s*=.*\brule\s*=", re.I)


def sections(text: Text) -> Iterator[Text]:
    """Cut before each RLE header, with its comments, and each first line of another format."""
    return text.cut(_openings(text.string))


def last_boundary(text: Text) -> int:
    """Where whole lines can be cut with no change of meaning, or 0 if nowhere."""
    if opening := max(_openings(text.string), default=0):
        return opening
    return max((found.end() for found in _BETWEEN_BARE_RUNS.finditer(text.string)), default=0)


def _openings(string: str) -> Iterator[int]:
    # Text above a first header may be its title, so a header cuts only a section of known format.
    opened = has_content = False
    comments_start = None
    for found in _LANDMARK.finditer(string):
        if found["comment"]:
            comments_start = found.start() if comments_start is None else comments_start
            continue
        if found["banner"]:
            if has_content:
                yield found.start()
            opened, has_content = True, False
        elif found["header"]:
            if opened and has_content:
                yield found.start() if comments_start is None else comments_start
            opened = has_content = True
        elif string[found.end()] != "!":
            has_content = True
        comments_start = None


def within_prose(text: Text) -> Iterator[Text]:
    """What can hardly be anything but a pattern, in the free text before or after RLE.

    Each comes with the comments above it, which may name its rule.
    """
    spans = [found.span() for found in _LOOSE.finditer(text.string) if _is_pattern(found)]
    pieces = text.cut(offset for span in spans for offset in span)
    for above, pattern in zip(pieces, pieces, strict=False):
        for number, line in above.content():
            if _NEARLY_A_HEADER.search(line[:200]):  # its rule and sizes would be lost
                raise rle.refuse_header(line, number)
        comments = _PROSE_LINE.sub("", above.string)
        yield Text(comments + pattern.string, above.first_line)


def _is_pattern(found: re.Match[str]) -> bool:
    marks = set(found[0])
    if found["rows"]:
        return "O" in marks or ("." in marks and bool(marks & set("o*#")))
    if found["runs"]:
        is_last = _BLANK.fullmatch(found.string, found.end())
        is_whole = "!" in marks or (is_last and "$" in marks)
        unlike_words = marks & set("$0123456789") or marks <= set("bo!")
        return bool(is_whole and unlike_words and marks & set("oA"))
    return True
