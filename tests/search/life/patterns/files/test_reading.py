import gzip
import re
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.search.life.patterns.files.reading import live, read, read_all
from wormery.search.errors import BadInput
from wormery.search.life.board import MAX_CELLS, MAX_PATTERN_SIDE, PLANE
from wormery.search.life.patterns.files import streams
from wormery.search.life.patterns.files.formats import plain_rle
from wormery.search.life.patterns.files.reading import parse_patterns

# Unlike its own mirror images, with an empty row and a run of two digits.
CELLS = {(1, 0), *((x, 1) for x in range(12)), (0, 3), (2, 3)}
RUNS = "bo$12o2$obo!"
ROWS = ".O\nOOOOOOOOOOOO\n\nO.O\n"
COORDINATES = "".join(f"{x - 5} {y + 10**9}\n" for x, y in sorted(CELLS))
BITS = [[str(int((x, y) in CELLS)) for x in range(12)] for y in range(4)]
MATRICES = {
    **{
        f"matrix with {separator!r}": "".join(separator.join(row) + "\n" for row in BITS)
        for separator in ["", " ", "\t", ",", "; ", "|"]
    },
    "nested lists": "[" + ",\n ".join(f"[{', '.join(row)}]" for row in BITS) + "]",
    "numpy.savetxt": "# cells\n" + "\n".join(" ".join(f"{b}.00e+00" for b in r) for r in BITS),
    "quoted csv": "".join(f'"{bit}",' + "\n" * (x == 11) for r in BITS for x, bit in enumerate(r)),
}
# Quarters of 2 by 2, 4 by 4 and 8 by 8 cells, in which the even states are dead.
HISTORY_TREE = (
    "1 2 1 3 5\n1 0 4 1 1\n1 0 2 1 0\n2 1 2 3 3\n2 2 2 0 0\n3 4 5 0 0\n3 5 0 0 0\n4 6 7 0 0\n"
)
FORMS = {
    **MATRICES,
    "x and y for cells": "x = 12, y = 4\nbx$6y6o2$xby!",
    "count before the end": "x = 12, y = 4\nbo$12o2$obo3!",
    "history": "x = 12, y = 4, rule = LifeHistory\nBA$4A4C4E$3D$ABC!",
    "history by number": "x = 12, y = 4, rule = B3/S23History BA$12C2$ADE!",
    "hashes": ROWS.replace("O", "#"),
    "hashes and comments": "# by me\n!and you\n" + ROWS.replace("O", "#"),
    "x for a cell": ROWS.replace("O", "x"),
    "macrocell": "[M2] (golly 4.2)\n#R B3/S23\n#G 7\n.*$********$$*.*$\n$****$\n4 0 0 1 2\n",
    "history macrocell": f"[M2] (golly 4.2)\n#R LifeHistory\n{HISTORY_TREE}",
    "mcell": "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D Zo\xeb, 2A$\n#L .A$6A\n#L 6B2$A.A\n",
    "rle": f"#N Name\n#C a comment!\n#O Zo\xeb\nx = 12, y = 4, rule = B3/S23\n{RUNS}\n",
    "no header": RUNS,
    "no rule": f"x=12,y=4\n{RUNS}",
    "header too small": f"x = 1, y = 0\n{RUNS}",
    "header too large": f"X = 999999999999, Y = 40\n{RUNS}",
    "header on two lines": f"x = 12, y = 4,\nrule = B3/S23\n{RUNS}",
    "all on one line": f"x = 12, y = 4, rule = B3/S23 {RUNS}",
    **{
        rule: f"x = 12, y = 4, rule = {rule}\n{RUNS}"
        for rule in ["b3/s23", "23/3", "Life", "S23/B3", "b3s23", "Conway's Life", "B3/S32"]
    },
    "golly": f"#CXRLE Pos=-6,-2 Gen=7\nx = 12, y = 4, rule = B3/S23\n{RUNS}",
    "xlife": f"#R -22 -57\n#P 3 4\n#r 23/3\nx = 12, y = 4\n{RUNS}",
    "multistate letters": ".A$12A2$A.A!",
    "broken anywhere": "\n".join(RUNS),
    "comment among runs": "x = 12, y = 4\nbo$12o\n#C here\n2$obo\n!",
    "no end": RUNS[:-1],
    "text after the end": f"{RUNS} Found by O. Other, $5\n* and more\n",
    "dead cells written": "bo10b$12o$12b$obo9b$!",
    "title and indent": f"My pattern!\n\n   x = 12, y = 4\n   {RUNS}  \n\n",
    "plaintext": f"!Name: costs $5\n!Zo\xeb\n!\n{ROWS}",
    "stars": ROWS.replace("O", "*"),
    "lower case": ROWS.lower(),
    "full rows": "".join(f"{row:.<14}\n" for row in ["", *ROWS.splitlines()]),
    "indented": "".join(f"\t{row} \n" for row in ROWS.splitlines()),
    "spaces for dots": ROWS.replace(".", " "),
    "life 1.05": "#Life 1.05\n#D Zo\xeb\n#N\n#P -1 -1\n.*\n************\n#P -1 2\n*.*\n",
    "life 1.05 with a rule": "#Life 1.05\n#R 23/3\n#P 0 0\n.*\n************\n.\n*.*\n",
    "life 1.06": f"#Life 1.06\n#D Zo\xeb\n{COORDINATES}\n{COORDINATES}",
    "bare coordinates": COORDINATES.replace(" ", ", "),
    "apgcode": "\nxs15_a3a222222222\n",
}
ENCODINGS = {
    "utf-8": str.encode,
    "crlf and a mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "cr and latin-1": lambda text: text.replace("\n", "\r").encode("latin-1"),
}


def cropped(pattern):
    return live(pattern.cells - pattern.cells.min(axis=0))


def full_square(level):
    branches = (f"{n} {n - 3} {n - 3} {n - 3} {n - 3}\n" for n in range(4, level + 1))
    return "[M2]\n" + "********$" * 8 + "\n" + "".join(branches)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_cells(form):
    for encode in ENCODINGS.values():
        pattern = read(encode(FORMS[form]))
        assert (cropped(pattern), len(pattern.cells)) == (CELLS, len(CELLS))
        assert pattern.board == PLANE


@pytest.mark.parametrize(
    "text", ["x = 0, y = 0, rule = B3/S23\n!", "...\n...", "xs0_0", "b!", "[M2]"]
)
def test_a_pattern_may_have_no_cells(text):
    assert read(text).cells.shape == (0, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the file holds no pattern"),
        ("#C only a comment\n", "line 1: the file holds no pattern"),
        ("#C\nx = 3, y = 3, rule = B03/S23\n3o!", "line 2: the rule 'B03/S23'"),
        ("x = 3, y = 3, rule = LifeHistory\n3A$\nF!", "line 3: state 6 (F) of LifeHistory"),
        ("x = 3, y = 3, rule = LifeHistory\nO!", "line 2: the rule LifeHistory has no state 15"),
        ("x = 3, y = 3\nA$B!", "line 2: unexpected 'B'"),
        ("x = 3, y = 3\nxA!", "line 2: unexpected 'xA'"),
        ("x = 3, y = 3, rule = 3/023\n3o!", "line 1: the rule '3/023' has B0"),
        ("x = 3, y = 3, rule = Life with death\n3o!", "line 1: the rule 'Life with"),
        ("rule = B03/S23\nx = 3, y = 3\n3o!", "line 1: the rule 'B03/S23'"),
        ("x = 3, rule = B03/S23\n3o!", "line 1: the rule 'B03/S23'"),
        ("#Life 1.05\n#R 12/3/6\n***", "line 2: the rule '12/3/6'"),
        ("#r B2/SH\n3o!", "line 1: the rule 'B2/SH'"),
        ("!Rule: LowHigh\nOOO", "line 1: the rule 'LowHigh'"),
        ("x = 3, y = 1, rule = B3/S23:K9*,9\n3o!", "line 1: the board of"),
        ("x = 3, y = 1, rule = B3/S23:T99999,9\n3o!", "line 1: a board has 1 to 2048"),
        ("x = 3, y = 3\r\nbo$\r\n2bq$3o!", "line 3: unexpected 'q'"),
        ("x = three, y = 3\n3o!", "line 1: the header"),
        ("bo$\n3o2", "line 2: the count 2 has no"),
        ("bo$0o!", "line 1: a run cannot have length 0"),
        ("!Name\n.O.\n.Z.", "line 3: unexpected 'Z'"),
        (". O .\nO . O", "line 1: unexpected ' '"),
        ("#Life 1.05\n#P 1\n*", "line 2: expected two whole numbers"),
        ("#Life 1.06\n0 0\n1 x", "line 3: expected two whole numbers"),
        ("1 1\n1 1", "line 1: two columns of 0s and 1s are ambiguous"),
        ("0,1,0\n1,1\n", "line 2: this row has 2 cells, and the first has 3"),
        ("0,1,0\n1,,1\n", "line 2: a cell of a matrix is 0 or 1, not ''"),
        ("#N/A,1,0\n1,1,1\n", "line 1: a cell of a matrix is 0 or 1, not '#N/A'"),
        ("#REF!,1\n5,1\n", "line 1: expected two whole numbers"),
        (".O.\n#..\nOOO", "line 2: this could be a comment or a row"),
        ("####\n# glider\n.#.\n..#\n###", "line 1: this could be a comment or a row"),
        (".#.\n#,#", "line 2: unexpected ','"),
        ("oxo\nxxo", "line 1: unexpected 'x'"),
        (".O.\n..O\nOOO\nbo$3o!", "line 4: unexpected 'b'"),
        ("#MCell 4.20\n#GAME Generations\n#L A", "line 2: the game is 'Generations'"),
        ("#MCell 4.20\n#RULE 23/06\n#L A", "line 2: the rule '23/06'"),
        ("#MCell 4.20\n#BOARD 9\n#L A", "line 2: the board should read"),
        ("#MCell 4.20\n#L A$\n#L o", "line 3: unexpected 'o'"),
        ("3o!\n\nx = 3, y = 1, rule = B03/S23\n3o!", "line 3: the rule 'B03/S23'"),
        ("3o!\n#r B03/S23\n3o!", "line 2: the rule 'B03/S23'"),
        ("3o!\nCode: x = 3, y = 1, rule = B03/S23\n3o!", "line 2: the rule 'B03/S23'"),
        (
            "yl144_1_16_afb5",
            "line 1: 'yl144_1_16_afb5' names an object but does not give its cells",
        ),
        ("[M2]\n#R B03/S23\n.*$", "line 2: the rule 'B03/S23'"),
        ("[M2]\n........*$", "line 2: expected a leaf"),
        ("[M2]\n*$\n4 0 2 0 0", "line 3: there is no node 2 of level 3"),
        ("[M2]\n*$\n5 1 0 0 0", "line 3: there is no node 1 of level 4"),
        ("[M2]\n*$\n4 1 0 0 0\n**$", "line 4: the last node is not the largest"),
        ("[M2]\n999999999 0 0 0 0", "line 2: a node's level"),
        ("[M2]\n1 0 2 0 0", "line 2: the rule B3/S23 has no state 2"),
        ("[M2]\n#R LifeHistory\n1 1 6 0 0", "line 3: state 6"),
        (full_square(level=60), "line 11: the pattern is past the limit of 4,194,304 live cells"),
        (f"o{MAX_PATTERN_SIDE - 1}bo!", "line 1: the pattern is past the limit of 32,000"),
        ("3o!".encode("utf-16"), "line 1: this is not plain text"),
        ("999999999999o!", "line 1: the pattern is past the limit of 32,000"),
        ("o\n999999999999$o!", "line 2: the pattern is past the limit of 32,000"),
        ("9" * 5000 + "bo!", "line 1: the pattern is past the limit of 32,000"),
        ("8000o$\n" * 600, "line 525: the pattern is past the limit of 4,194,304 live cells"),
        ("#Life 1.06\n0 0\n999999999999 0", "line 3: the pattern is past the limit of 32,000"),
        ("#P 0 0\n*\n#P 0 -99999\n*", "line 4: the pattern is past the limit of 32,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_named_with_its_file_and_line(text, message):
    with pytest.raises(BadInput) as refusal:
        read(text)
    assert str(refusal.value).startswith(f"p.rle, {message}")


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(BadInput, match="at most 16 MB"):
        read(b" " * (streams.MAX_PATTERN_BYTES + 1))


def test_gzip_is_refused_when_it_unpacks_past_the_limit_or_is_damaged():
    with pytest.raises(BadInput, match="at most 16 MB, unpacked"):
        read(gzip.compress(b" " * streams.MAX_PATTERN_BYTES) * 500)
    whole = gzip.compress(RUNS.encode())
    for damaged in whole[:-9], whole[:10] + b"\xff" * 9, whole[:-8] + bytes(8):
        with pytest.raises(BadInput, match="gzip file is damaged"):
            read(damaged)


def test_the_limits_are_on_the_live_cells():
    far = MAX_PATTERN_SIDE - 1
    assert live(read(f"99999$99999bo{far}${99999 + far}bo!").cells) == {(0, 0), (far, far)}
    assert len(read(full_square(level=11)).cells) == MAX_CELLS
    lone = "".join(f"{level} 0 {level - 3} 0 0\n" for level in range(4, 200))
    assert live(read(f"[M2]\n.*$\n{lone}").cells) == {(0, 0)}


# Beside RLE these cannot be told from free text.
LIKE_PROSE = {"spaces for dots", "bare coordinates", "x for a cell", "no end", *MATRICES}


@pytest.mark.parametrize("form", [form for form in FORMS if form not in LIKE_PROSE])
def test_a_form_may_follow_or_precede_rle(form):
    block = "#N block\n#r 23/3\nx = 2, y = 2\n2o$2o!"
    shapes = [CELLS, {(0, 0), (1, 0), (0, 1), (1, 1)}]
    assert [cropped(one) for one in read_all(f"{FORMS[form]}\n{block}")] == shapes
    assert [cropped(one) for one in read_all(f"{block}\n{FORMS[form]}")] == shapes[::-1]


@pytest.mark.parametrize(
    "text",
    [
        "x = 3, y = 1, rule = B36/S23\n3o!",
        "x = 3, y = 1, rule = 23/36:T8,8\n3o!",
        "x = 3, y = 1, rule = HighLifeHistory\n3A!",
        "!Rule: highlife\nOOO",
        "#Life 1.06\n#R 23/36\n0 0\n1 0\n2 0",
        "#r b36s23\n1 1 1\n0 0 0",
        "[M2]\n#R B36/S23\n***$",
        "#MCell 4.20\n#GAME Life\n#RULE 23/36\n#L 3A",
        "#r B36/S23\nBlinker",
    ],
)
def test_every_format_keeps_its_rule(text):
    [pattern] = parse_patterns(text, "test")
    assert (pattern.rule.name, len(pattern.cells)) == ("B36/S23", 3)


def test_a_list_may_hold_names():
    found = parse_patterns("Glider\nxs4_33\nlong-boat\n", "test")
    assert [(len(each.cells), each.rule) for each in found] == [(5, None), (4, None), (7, None)]


RUN = st.tuples(st.sampled_from(["", "", "\n", "2", "17", "99"]), st.sampled_from("bo$")).map(
    "".join
)
TIDY = st.tuples(
    st.sampled_from(
        ["", "", "#N a b\n", "#N Life 1.05\n#C x = 1, y = 2\n#O me\n", "#C 3o$o\n", "#r 23/36\n"]
    ),
    st.sampled_from(["x = 3, y = 3", "x = 0, y = 0", "x = 900, y = 900"]),
    st.sampled_from(
        ["\n", ", rule = B3/S23\n", ", rule = b36s23\n", ", rule = B0/S\n", ", rule = B9/S\n"]
    ),
    st.lists(RUN, max_size=12).map("".join),
    st.sampled_from(["!\n", "!\n", "!\n\n", "!", "!\nThe end\n", "!\n2o!\n"]),
).map("".join)


@settings(max_examples=300)
@given(st.lists(TIDY, min_size=1, max_size=4).map("".join))
def test_the_quick_way_through_tidy_rle_changes_nothing(text):
    def facts():
        faults = []
        patterns = parse_patterns(text, "-", lambda error: faults.append(str(error)))
        return [vars(each) | {"cells": each.cells.tolist()} for each in patterns], faults

    quick = facts()
    with patch.object(plain_rle, "_PATTERN", re.compile("(?!)")):
        assert quick == facts()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    "one", ["#N a\r\nx = 3, y = 2\r\nbo$\r\n3o! Hi\r\n", "2o$b2o!\n", "!Name: \u00e9\n.O\nOO\n\n"]
)
def test_the_limit_is_for_a_pattern_and_not_for_a_stream_of_them(one, pack, monkeypatch):
    def facts(patterns):
        return [(each.line, each.title, each.cells.tolist()) for each in patterns]

    monkeypatch.setattr(streams, "BLOCK_BYTES", 37)
    monkeypatch.setattr(streams, "MAX_PATTERN_BYTES", 200)
    streamed = facts(read_all(pack((one * 99).encode())))
    assert len(streamed) == 99 and streamed == facts(parse_patterns(one * 99, "-"))
