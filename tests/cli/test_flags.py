"""No flag is dropped: a repeat adds up or is refused, and so is a flag that cannot be obeyed."""

import shlex
from pathlib import Path

import pytest
import typer
from PIL import Image

import knightstour as kt
from knightstour.cli.main import COMMANDS, build_app


def leaves(group, words=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from leaves(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


LEAVES = dict(leaves(typer.main.get_command(build_app(list(COMMANDS)))))
FLAGS = [
    (name, flag)
    for name, command in LEAVES.items()
    for flag in command.params
    if flag.param_type_name == "option"
]
# For each command: a quick run, and two files that it can write.
RUNS = {
    "solve": ("3x4", "a.svg", "b.json"),
    "starts": ("3x4", "a.svg", "b.png"),
    "locate": ("5x5 --step 1",),
    "verify": ("tour.txt", "a.svg", "b.json"),
    "draw": ("tour.txt", "a.svg", "b.png"),
    "graph": ("3x4", "a.hcp", "b.edges"),
    "count": ("3x4 --by-start", "a.svg", "b.csv"),
    "list": ("3x4",),
    "puzzle make": ("5x5 --difficulty easy", "a.html", "b.json"),
    "puzzle grade": ("clues.txt",),
    "verse write": ("abcdefghijkl --board 3x4", "a.pdf", "b.txt"),
    "verse read": ("verse.txt --words words.txt", "a.svg", "b.json"),
    "compare": ("5x5 --trials 1 --method warnsdorff", "a.svg", "b.csv"),
    "gallery": ("beverley", "a.svg", "b.json"),
    "uncrossed": ("4x4", "a.svg", "b.txt"),
    "magic": ("1x1", "a.svg", "b.json"),
    "serve": ("",),
}
WRITERS = [name for name, flag in FLAGS if "-o" in flag.opts]
# For each flag that adds up: a value that makes no sense, and one that does.
BAD_AND_GOOD = {
    "--require": ("z9-z8", "a1-c2"),
    "--forbid": ("z9-z8", "a1-b3"),
    "--hole": ("z9", "a1"),
    "--clue": ("5=z9", "2=c2"),
    "--colour": ("plaid", "navy"),
    "--step": ("99", "1"),
    "--square": ("z9", "a1"),
    "--method": ("greedy", "blocks"),
    "--tie-break": ("coin", "pohl"),
    "--solution": ("no/such/folder.svg", "c.svg"),
    "-o": ("no/such/folder.svg", None),
}

pytestmark = pytest.mark.usefixtures("small_inputs")


def line(name):
    arguments, *outputs = RUNS[name]
    return [*name.split(), *arguments.split(), *(["-o", outputs[0]] if outputs else [])]


@pytest.mark.parametrize("name", LEAVES)
def test_a_flag_with_one_value_is_refused_the_second_time(name, cli, monkeypatch):
    monkeypatch.setattr(type(LEAVES[name]), "invoke", lambda *_: None)  # Only the parser can refuse.
    needed = line(name) if name == "draw" else [*name.split(), *RUNS[name][0].split()[:1]]
    singles = [flag for owner, flag in FLAGS if owner == name and not flag.multiple]
    assert singles
    for flag in singles:
        first = [flag.opts[0]] if flag.is_flag else [flag.opts[0], "1"]
        second = flag.secondary_opts if flag.is_flag else [f"{flag.opts[-1]}=2"]
        assert cli(*needed, *first).code == 0
        if second:
            outcome = cli(*needed, *first, *second)
            assert outcome.code == 2 and flag.opts[0] in outcome.err, flag.opts
        else:
            assert cli(*needed, *first, *first).code == 0  # A plain switch has nothing to lose.


@pytest.mark.parametrize(
    ("name", "flag"), [(name, flag.opts[0]) for name, flag in FLAGS if flag.multiple and not flag.hidden]
)
def test_every_value_of_a_flag_that_adds_up_is_read(name, flag, cli):
    """A bad value is noticed wherever it stands, so neither the first nor the last is dropped."""
    bad, good = BAD_AND_GOOD[flag]
    good = good or RUNS[name][2]
    for first, second in ((bad, good), (good, bad)):
        outcome = cli(*line(name), flag, first, flag, second)
        assert outcome.code == 2 and bad.split("=")[-1][:2] in outcome.err


def test_repeats_add_up(cli):
    flags = "--hole a1 --hole f1 --forbid b1-c3 --forbid b1-a3 --require c1-d3 --require c1-b3"
    tour = cli("solve", "6x6", "--piece", "1,2+1,1", *flags.split(), "--json").json
    assert [len(tour[field]) for field in ("holes", "forbidden", "required")] == [2, 2, 2]
    cli("solve", "5", "--colour", "gold", "--colour", "navy", "-o", "two.svg")
    assert Path("two.svg").read_text() == kt.draw(kt.solve(5), colour="gold,navy")


@pytest.mark.parametrize("name", WRITERS)
def test_each_output_is_written_as_if_it_were_the_only_one(name, cli):
    arguments, *outputs = RUNS[name]
    command = [*name.split(), *arguments.split()]
    assert cli(*command, "-o", outputs[0], "-o", outputs[1]).code == 0
    for output in outputs:
        assert cli(*command, "-o", f"only-{output}").code == 0
        both, alone = Path(output).read_bytes(), Path(f"only-{output}").read_bytes()
        assert both[:4] == alone[:4] if name == "compare" or output.endswith("pdf") else both == alone


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("second", ["b.bmp", "no/b{}", "./a{}"])
def test_one_bad_output_stops_the_command_before_any_is_written(name, second, cli):
    first = Path(RUNS[name][1])
    assert cli(*line(name), "-o", second.format(first.suffix)).code == 2 and not first.exists()


def test_picture_flags_are_for_the_pictures_among_the_outputs(cli):
    outcome = cli("solve", "5", "--plotter", "-o", "pen.svg", "-o", "tour.json")
    assert outcome.code == 0 and "--plotter" not in outcome.err and kt.verify("tour.json").valid
    assert cli("solve", "5", "--plotter", "-o", "tour.json").code == 2


def test_an_animation_and_its_tour_come_from_one_run(cli):
    assert cli("solve", "3x4", "--method", "backtracking", "-o", "run.gif", "-o", "run.json").code == 0
    with Image.open("run.gif") as animation:
        assert animation.n_frames > 12 and kt.verify("run.json").valid


@pytest.mark.parametrize(
    "words",
    [
        "count 5 --bounds --start a1",
        "count 5 --bounds --require a1-b3",
        "count 6 --bounds --symmetry half-turn",
        "count 5 --seed 1",
        "count 3x6 --series --forbid a1-b3",
        "list 5 --seed 1",
        "graph 5 --clue 1=a1",
        "magic 8 --clue 1=a1",
        "uncrossed 5 --topology torus",
        "draw 5x5 --board 6x6 -o a.svg",
        "draw 5x5 --layout grid -o a.svg",
    ],
)
def test_a_flag_that_cannot_be_obeyed_is_refused(words, cli):
    outcome = cli(*shlex.split(words))
    assert (outcome.code, outcome.out) == (2, "")


@pytest.mark.parametrize("name", ["starts", "count", "puzzle make", "compare", "graph"])
def test_help_leaves_out_the_picture_flags_that_a_command_has_no_use_for(name, cli):
    help = cli(*name.split(), "--help").out
    assert "--output" in help and "--tone" not in help and "--plotter" not in help


def test_help_leaves_out_a_flag_that_is_always_refused(cli):
    assert "--clue" in cli("solve", "--help").out and "--clue" not in cli("magic", "--help").out
