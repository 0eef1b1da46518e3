import csv
import io
import json
import os
import sys
from pathlib import Path

import pytest

from .duels import brawl, duel, fight, saved

HERE = ("--seed", 1, "--workers", 1)
QUICK = ("--battles", 20, *HERE)
STUDIES = [
    ("compare", "--set", "combatants.a.speed=0", "--under", "random"),
    ("sweep", "--vary", "combatants.a.speed=0..10:5", "--vary", "combatants.b.weapon=club,sword"),
    ("tune", "--vary", "combatants.a.speed=0,30", "--target", "red 50"),
    ("weights",),
    ("rulings",),
    ("day", "duel.json", "--rest", 50, "--set", "2:max_rounds=9"),
]


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))


@pytest.mark.parametrize("ruleset", ["force", "violence"])
def test_run_with_a_rows_seed_is_that_battle(command, ruleset):
    done = command("playtest", saved(brawl(ruleset)), *HERE, "--battles", 4, "--csv", "rows.csv", "--json")
    assert {"battles", "wins", "draws", "timeouts", "totals"} <= json.loads(done.out).keys()
    assert len(rows("rows.csv")) == 4
    for row in rows("rows.csv"):
        battle = json.loads(command("run", "duel.json", "--seed", row["seed"], "--json").out)
        assert (battle["winner"] or "", battle["rounds"]) == (row["winner"], int(row["rounds"]))
        assert battle["casualties"]["red"].get("dead", 0) == int(row["red dead"])
        assert int(row["seed"]) < 10**15


def test_seed_0_is_a_seed_and_a_fresh_one_is_printed(command):
    def run(*seed):
        return command("playtest", saved(duel()), "--battles", 10, "--workers", 1, *seed).out

    assert run("--seed", 0) == run("--seed", 0) != run("--seed", 1)
    fresh = run()
    assert fresh != run()
    assert run("--seed", fresh.splitlines()[0].split()[-1]) == fresh


def test_a_report_speaks_its_games_language(command):
    force, violence = (
        command("playtest", saved(fight(name, {}, {})), *QUICK).out for name in ("force", "violence")
    )
    assert [word in force for word in ("damage", "kills", "Injuries", "Down")] == [True, True, False, False]
    assert [word in violence for word in ("damage", "kills", "Injuries", "Down")] == [
        False,
        False,
        True,
        True,
    ]


def test_a_bar_is_drawn_on_a_terminal_and_never_among_the_results(command, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    assert json.loads(command("playtest", saved(duel()), *QUICK, "--json").out)["battles"] == 20
    assert "20/20" in terminal.getvalue()


def test_an_expectation_that_fails_exits_1(command):
    arguments = ("playtest", saved(duel()), *HERE, "--battles", 100)
    wins = json.loads(command(*arguments, "--json").out)["wins"]["red"]
    exact = (f"red {wins}..{wins}", f"a survives {wins}%..", "rounds ..3", "timeouts 0..0")
    assert command(*arguments, *(f"--expect={text}" for text in exact)).status == 0
    done = command(*arguments, "--expect", "rounds ..3", "--expect", f"red {wins + 1}..")
    assert done.status == 1
    assert f"FAILED: 'red {wins + 1}..'. Found {wins}.0%" in done.out


def test_where_saves_the_replays_that_it_picks(command):
    done = command("playtest", saved(duel()), *QUICK, "--where", "blue won", "--keep", 3, "--csv", "rows.csv")
    picked = [row["seed"] for row in rows("rows.csv") if row["matched"] == "1"]
    assert picked == [row["seed"] for row in rows("rows.csv") if row["winner"] == "blue"]
    assert sorted(os.listdir("replays")) == sorted(f"{seed}.jsonl" for seed in picked[:3])
    assert "Saved 3 replays" in done.err


def test_an_agent_that_fails_is_reported_and_exits_1(command):
    done = command(
        "playtest", saved(duel({"hp": 50}, {"hp": 50})), *QUICK, "--agent", "tests.playtest.duels:Flaky"
    )
    assert done.status == 1
    assert "20 battles failed" in done.out
    assert "lost its nerve" in done.out


@pytest.mark.parametrize("ruleset", ["force", "violence"])
@pytest.mark.parametrize("study", STUDIES, ids=lambda study: study[0])
def test_every_study_prints_tables_json_and_csv(command, ruleset, study):
    name, *options = study
    arguments = (name, saved(fight(ruleset, {}, {})), *options, *HERE, "--battles", 3)
    assert "95% interval" in command(*arguments, "--csv", "rows.csv").out
    assert all(0 <= abs(float(row["high"])) < 100 and None not in row for row in rows("rows.csv"))
    assert rows("rows.csv")
    result = json.loads(command(*arguments, "--json").out)
    assert (result["battles"], result["seed"], result["side"], result["partial"]) == (3, 1, "red", False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("playtest", "--where", "rde won"), "did you mean 'red'"),
        (("playtest", "--where", "had a supplex"), "did you mean 'suplex'"),
        (("playtest", "--where", "nonsense"), "write it as"),
        (("playtest", "--expect", "red 0.6..0.8"), "in percent: write 60"),
        (("playtest", "--expect", "red 80..60"), "must rise"),
        (("playtest", "--expect", "green 1..2"), "nothing is called 'green'"),
        (("playtest", "--expect", "red"), "write it as"),
        (("playtest", "--precision", "5"), "such as 0.01"),
        (("playtest", "--precision", "nan"), "such as 0.01"),
        (("playtest", "--agent", "green=random"), "no side or combatant 'green'"),
        (("playtest", "--csv", "duel.json"), "that file is a scenario"),
        (("playtest", "--csv", "x", "--html", "x"), "given to --csv too"),
        (("playtest", "--html", "nowhere/x.html"), "its folder is missing"),
        (("playtest", "--replays", "duel.json"), "not a folder"),
        (("playtest", "--scheduler", " "), "needs an address"),
        (("compare",), "nothing to compare"),
        (("compare", "--set", "combatants.a.side=green"), "no side 'red'"),
        (("compare", "--set", "max_rounds=3", "--under", "nobody"), "no agent 'nobody'"),
        (("sweep", "--vary", "combatants.a.hp=1..x"), "LOW..HIGH"),
        (("sweep", "--vary", "combatants.a.hp=1..9:0"), "LOW..HIGH"),
        (("sweep", "--vary", "combatants.a.hp=,"), "combatants.a.hp"),
        (("sweep", "--vary", "combatants.a.hp=0..3"), "combatants.a.hp=0"),
        (("sweep", "--vary", "combatants.a.hp=1..900"), "400 at most"),
        (("tune", "--vary", "combatants.a.hp=1..3", "--target", "0.7"), "write 70"),
        (("tune", "--vary", "combatants.a.hp=1..3", "--target", "green 70"), "no side 'green'"),
        (("weights", "--who", "z"), "no combatant 'z'"),
        (("day", "street-fight"), "is for violence"),
        (("day", "--set", "2:max_rounds=3"), "from 1 to 1"),
    ],
)
def test_bad_input_gets_one_message_before_any_battle(command, arguments, message):
    done = command(arguments[0], saved(duel()), *arguments[1:], "--battles", 10**9)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
    assert os.listdir() == ["duel.json"]


@pytest.mark.parametrize(
    ("module", "option", "extra"),
    [("matplotlib", "--html", "report"), ("distributed", "--scheduler", "cluster")],
)
def test_a_missing_extra_is_named(command, monkeypatch, module, option, extra):
    monkeypatch.setitem(sys.modules, module, None)
    done = command("playtest", saved(duel()), option, "x")
    assert done.status == 2
    assert f'pip install ".[{extra}]"' in done.err


def test_names_stay_text_in_the_csv_and_the_terminal(command):
    data = duel({"id": "[bold]<script>", "side": "=1+1"}, {"id": "-b", "side": "@SUM(A1)"}, title="[red]x")
    done = command("playtest", saved(data), *QUICK, "--csv", "rows.csv")
    assert all(text in done.out for text in ("[bold]<script>", "=1+1 win", "[red]x: 20 battles"))
    assert {row["winner"] for row in rows("rows.csv")} == {"'=1+1", "'@SUM(A1)"}
    command("sweep", "duel.json", *QUICK, "--vary", "title=+A1,-A1", "--csv", "sweep.csv")
    command("day", "duel.json", *QUICK, "--set", "title==1+1", "--csv", "day.csv")
    command("compare", "duel.json", "duel.json", *QUICK, "--csv", "compare.csv")
    for name in ("rows.csv", "sweep.csv", "day.csv", "compare.csv"):
        cells = [cell for row in csv.reader(Path(name).read_text().splitlines()) for cell in row]
        assert any(cell.startswith("'") for cell in cells)
        assert not [cell for cell in cells if cell.startswith(("=", "+", "@", "-A"))]


def test_the_mean_of_one_battle_has_no_interval(command):
    one = (saved(duel()), *HERE, "--battles", 1)
    mean = json.loads(command("playtest", *one, "--json").out)["rounds"]["mean"]
    assert (mean["low"], mean["high"]) == (None, None)
    told = command("playtest", *one, "--expect", "rounds ..50").out
    assert f"Rounds: {mean['value']:.1f} on average; " in told
    assert f"Found {mean['value']:.1f} rounds. It has no interval yet" in told
    told = command("compare", *one, "--set", "combatants.a.hp=9", "--csv", "rows.csv").out
    assert [line.split()[-1] for line in told.splitlines() if line.startswith("rounds")] == ["-"]
    assert [(row["low"], row["high"]) for row in rows("rows.csv") if row["figure"] == "rounds"] == [("", "")]


def test_no_difference_under_any_agent_is_not_called_a_conclusion(command):
    told = command("compare", saved(duel()), *QUICK, "--set", "title=Other", "--under", "random").out
    assert "There is no clear difference under any of them." in told
