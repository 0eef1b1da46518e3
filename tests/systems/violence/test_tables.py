"""The example in which somebody replaces the assumed tables with their own."""

import shutil
from pathlib import Path

import pytest

import affray
from affray.testing import Drill

from .fights import conditions, script, totals

EXAMPLES = Path(__file__).parents[3] / "examples"
DUEL = EXAMPLES / "my-tables-duel.toml"


@pytest.mark.parametrize(("face", "after"), [(8, []), (9, ["down"])])
def test_the_included_weapon_and_armour_replace_ours(face, after):
    drill = Drill(affray.load(DUEL))
    events = drill.do(
        "guard: attack rebel", script({"guard": 9, "rebel": 7}, injury={"rebel": face}), "injure"
    )
    assert totals(events, "melee") == {"guard": 13, "rebel": 11}
    assert conditions(drill, "rebel") == after


@pytest.mark.parametrize(("face", "after"), [(2, []), (3, ["shield-damaged"]), (12, ["shield-broken"])])
def test_a_new_weapon_meets_the_included_shield_table(face, after):
    drill = Drill(affray.load(DUEL))
    drill.do("rebel: attack guard", script({"guard": 7, "rebel": 9}, shield={"guard": face}))
    assert conditions(drill, "guard") == after


def test_rows_that_the_file_leaves_out_stay_ours():
    axe = affray.load(DUEL).to_dict()["rules"]["weapons"]["axe"]
    assert (axe["reach"], axe["lethality"]) == (1, 2)


def test_the_example_runs_and_its_replay_needs_the_tables_no_more(tmp_path):
    copies = [Path(shutil.copy(path, tmp_path)) for path in (DUEL, EXAMPLES / "my-tables.toml")]
    battle = affray.Battle(affray.load(copies[0]), seed=1)
    assert battle.run("brawler").ending != "timeout"
    battle.save(tmp_path / "duel.jsonl")
    for path in copies:
        path.unlink()
    assert affray.Replay.open(tmp_path / "duel.jsonl").verify() is None
