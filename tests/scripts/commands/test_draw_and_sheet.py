import base64
import io
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

from tests.command_line import call, refused, wormery
from wormery.scripts.pictures.style import THEMES, Style
from wormery.scripts.pictures.worms import drawing
from wormery.scripts.pictures.worms.trails import trail_image
from wormery.search.worms.engines.tracing import follow
from wormery.search.worms.rules import Rule

DEEP_RULE, DEEP_STEPS = "2145142", 87_996_218


def pixels(image):
    return np.array((Image.open(image) if isinstance(image, str) else image).convert("RGB"), int)


def draw(*arguments, name="a.png"):
    call("draw", *arguments, "-o", name, "--size", 100)
    return pixels(name)


@pytest.fixture(scope="module")
def deep_database(tmp_path_factory):
    path = tmp_path_factory.mktemp("deep") / "deep.db"
    wormery("search", "--only", DEEP_RULE, "--max-steps", "1e14", "--workers", 1, "--db", path)
    return path


def test_every_notation_gives_the_same_picture_and_no_database():
    first = draw("1040512")
    for words in ["{1,0,4,0,5,1,2}"], ["1", "0", "4", "0", "5", "1", "2"], ["1A2C3CBAA4B"]:
        assert (draw(*words) == first).all()
    assert [path.name for path in Path().iterdir()] == ["a.png"]


@pytest.mark.parametrize(
    ("text", "size"), [("64", (64, 64)), ("90 X 40", (90, 40)), ("1,000x32px", (1000, 32))]
)
def test_sizes(text, size):
    assert "all 9 steps" in call("draw", "200", "-o", "A.PNG", "--size", text).stdout
    assert Image.open("A.PNG").size == size


def test_a_gif_grows_a_step_a_frame_into_the_still_picture():
    options = "--colour", "plain", "--background", "light", "--no-marks"
    still = draw("200", *options)
    draw("200", *options, name="a.gif")
    frames = [pixels(frame) for frame in ImageSequence.Iterator(Image.open("a.gif"))]
    ink = [(255 - frame).sum() for frame in frames]
    assert len(frames) == 9 and (np.diff(ink) > 0).all()
    assert np.abs(frames[-1] - still).max() < 16


@pytest.mark.parametrize("view", [[], ["--uneaten"]])
def test_a_long_gif_ends_on_the_whole_trail(view):
    still = draw("1525511", *view)
    draw("1525511", *view, name="a.gif")
    frames = ImageSequence.all_frames(Image.open("a.gif"))
    assert 100 < len(frames) <= 150
    assert np.abs(pixels(frames[-1]) - still).mean() < 4


def test_a_highway_is_cut_short_unless_steps_are_given():
    assert "the first 21 steps" in call("draw", "0", "-o", "a.svg").stdout
    assert "the first 5,000 steps" in call("draw", "0", "-o", "a.svg", "--max-steps", 5000).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("200 -o a.jpg", ".png or .svg or .gif"),
        ("200 -o missing/a.png", "no folder"),
        ("200 -o a.png --size 0", "from 32 to 8192"),
        ("200 -o a.png --size 9000x100", "from 32 to 8192"),
        ("200 -o a.png --size big", "not a size"),
        ("200 -o a.gif --size 4000", "at most 2000"),
        ("200 -o a.png --max-steps 0", "--max-steps"),
        ("20 -o a.png", "runs out"),
        ("240 -o a.png", "eaten"),
        ("1040512 -o a.svg", "too large to open. Write a PNG"),
        ("1042015 -o a.gif --max-steps 1e9", "Write a PNG"),
        ("1042015 -o a.png --max-steps 1e9 --db typo.db", "typo.db"),
    ],
)
def test_bad_input_writes_nothing(arguments, cause):
    assert cause in refused("draw", *arguments.split())
    assert not list(Path().iterdir())


def test_a_checkpoint_gives_the_picture_of_a_run_without_the_run(deep_database, monkeypatch):
    view = "--uneaten", "--colour", "direction"
    computed = draw(DEEP_RULE, *view, "--max-steps", "1e14")
    monkeypatch.setattr(drawing, "Worm", None)
    result = call("draw", DEEP_RULE, *view, "-o", "a.png", "--size", 100, "--db", deep_database)
    assert f"all {DEEP_STEPS:,} steps" in result.stdout
    assert np.abs(pixels("a.png") - computed).max() <= 1


def test_a_lower_cap_is_not_drawn_from_a_later_checkpoint(deep_database):
    result = call("draw", DEEP_RULE, "-o", "a.png", "--max-steps", "2e7", "--db", deep_database)
    assert "the first 20,000,000 steps" in result.stdout
    assert "show density" in result.stderr


def test_a_deep_mirror_image_looks_as_its_own_trail_does():
    mirror = Rule(DEEP_RULE).mirrored().digits
    view = "--uneaten", "--colour", "direction"
    own = draw(mirror, *view, "--max-steps", 10**7)
    flipped = draw(mirror, *view, "--max-steps", 10**7 + 1)
    assert np.abs(own - flipped).mean() < 0.25 * np.abs(own - flipped[::-1]).mean()


def test_a_sheet_has_the_selected_worms_in_order():
    wormery("search", "--only", "200", "--only", "1051", "--only", "104015", "--workers", 1)
    options = "--sort", "steps", "--reverse", "--limit", 2, "--columns", 1, "--size", 100
    assert "2 worms" in call("sheet", "-o", "a.png", *options).stdout
    sheet = pixels("a.png")
    assert sheet.shape == (290, 120, 3)
    for top, rule in (10, "104015"), (150, "1051"):
        tile = trail_image(follow(Rule(rule), 100).headings, (), Style((100, 100), marks=False))
        assert (sheet[top : top + 100, 10:110] == pixels(tile)).all()
        assert (sheet[top + 100 : top + 130] != THEMES["dark"].ground).any(), "no caption"
    assert "No worm" in refused("sheet", "-o", "b.png", "--fate", "infinite")
    assert "smaller --size" in refused("sheet", "-o", "b.png", "--size", 8000)
    assert ".png or .svg" in refused("sheet", "-o", "b.gif")


def svg_sheet(*options):
    call("sheet", "-o", "a.svg", *options)
    return {group.get("id"): group for group in ElementTree.parse("a.svg").iterfind("{*}g")}


def words_in(group):
    return [text.text for text in group.iterfind(".//{*}text")]


def test_an_svg_sheet_has_a_line_for_each_edge_in_the_colours_of_its_key():
    call("search", "--only", "200", "--only", "215", "--workers", 1)
    groups = svg_sheet("--colour", "direction")
    assert list(groups) == ["worm-200", "worm-215", "key"]
    assert words_in(groups["worm-215"]) == ["215", "highway, period 5"]
    paths = groups["worm-200"].findall(".//{*}path")
    assert [path.get("d").count("L") for path in paths] == [3, 3, 3]
    swatches = groups["key"].findall(".//{*}path")
    assert [each.get("stroke") for each in swatches] == [each.get("stroke") for each in paths]

    groups = svg_sheet("--background", "light")
    first_stop = groups["key"].find(".//{*}stop").get("stop-color")
    assert groups["worm-200"].find(".//{*}path").get("stroke") == first_stop
    assert words_in(groups["key"]) == ["When an edge was eaten", "first step", "last step shown"]


def test_an_svg_sheet_holds_a_deep_worm_as_an_image_keyed_by_density(deep_database):
    groups = svg_sheet("--only", DEEP_RULE, "--size", 50, "--db", deep_database)
    link = groups[f"worm-{DEEP_RULE}"].find("{*}image").get("{http://www.w3.org/1999/xlink}href")
    image = Image.open(io.BytesIO(base64.b64decode(link.partition(",")[2])))
    assert (pixels(image) == draw(DEEP_RULE, "--db", deep_database)).all()
    assert words_in(groups["key"])[0] == "Longest worms: share of edges eaten"


def test_the_report_draws_a_deep_worm_whole(deep_database):
    call("report", "-o", "site", "--db", deep_database)
    page = Path(f"site/worms/{DEEP_RULE}.html").read_text("utf-8")
    assert f"All {DEEP_STEPS:,} steps" in page
