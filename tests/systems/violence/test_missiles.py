"""Section 6: missiles."""

import pytest

import affray
from tests.support import of_type, rolls, violence

from .fights import Fight, conditions, injuries, marked, script, totals

BOW, FAR = {"missile": "bow"}, {"at": [9, 5]}
MOVING = FAR | {"conditions": ["moving"]}


@pytest.mark.parametrize(("face", "hit"), [(15, False), (16, True)])
def test_sixteen_hits_and_a_hit_is_an_injury_check(face, hit):
    drill = violence(a=BOW, b=MOVING)
    drill.do("a: shoot b", script(shot={"a": face}, injury={"b": 1} if hit else {}))
    assert injuries(drill, "b") == hit


@pytest.mark.parametrize(
    ("missile", "feet", "lethality", "harms_shields"),
    [
        ("sling", 100, 0, False),
        ("bow", 150, 1, False),
        ("crossbow", 150, 3, True),
        ("javelin", 60, 2, True),
        ("throwing-axe", 30, 2, True),
    ],
)
def test_a_missile_has_its_range_and_lethality_and_may_not_harm_a_shield(
    missile, feet, lethality, harms_shields
):
    def at(distance):
        a, b = {"at": [0, 0], "missile": missile}, {"at": [distance // 5, 0], "shield": True}
        return violence(map="." * 40, a=a, b=b)

    with pytest.raises(affray.IllegalAction, match=f"beyond the range of {feet} ft"):
        at(feet + 5).do("a: shoot b")
    events = at(feet).do("a: shoot b", script(shot={"a": 16}, injury={"b": 5}))
    assert totals(events, "injury") == {"b": 5 + lethality}
    events = at(feet).do("a: shoot b", script(shot={"a": 15}, shield={"b": 5} if harms_shields else {}))
    assert totals(events, "shield") == ({"b": 5 + lethality} if harms_shields else {})


@pytest.mark.parametrize(
    ("setup", "reason"),
    [
        ({"a": {}}, "no missile"),
        ({"map": marked(wall=[(7, y) for y in range(12)])}, "a wall hides b"),
        ({"b2": {"at": [4, 4]}}, "b2 is adjacent"),
        ({"a": BOW | {"conditions": ["disarmed"]}}, "lost the use"),
        ({"a": BOW | {"conditions": ["arm-locked"]}}, "lost the use"),
    ],
)
def test_a_shot_needs_a_missile_a_hand_sight_and_room(setup, reason):
    with pytest.raises(affray.IllegalAction, match=reason):
        violence(**{"a": BOW, "b": FAR} | setup).do("a: shoot b")


@pytest.mark.parametrize(
    "setup",
    [
        {"b2": {"at": [4, 4], "conditions": ["pinned"]}, "a2": {"at": [3, 4], "holds": "b2"}},
        {"a2": {"at": [8, 5]}},
        {"a": BOW | {"conditions": ["prone"], "shield": True}},
    ],
    ids=["a pinned foe beside", "a friend in the way", "prone behind a shield"],
)
def test_some_things_do_not_hinder_a_shot(setup):
    drill = violence(**{"a": BOW, "b": MOVING} | setup)
    assert totals(drill.do("a: shoot b", script(shot={"a": 9})), "shot") == {"a": 9}


def test_a_crossbow_takes_a_turns_action_to_reload():
    fight = Fight(a={"missile": "crossbow"}, b=FAR | {"shield": True})
    assert fight.wait(1, "a", "action").options == ("shoot b", "pass")
    fight.play(1, "a: shoot b", script(shot={"a": 1}))
    assert fight.wait(2, "a", "action").options == ("reload", "pass")
    fight.play(2, "a: reload")
    assert fight.wait(3, "a", "action").options == ("shoot b", "pass")


def test_other_missiles_neither_reload_nor_run_out():
    drill = violence(a={"missile": "javelin"}, b=MOVING)
    shots = [roll for _ in range(3) for roll in rolls(drill.do("a: shoot b", script(shot={"a": 1})), "shot")]
    assert len(shots) == 3
    with pytest.raises(affray.IllegalAction, match="nothing to reload"):
        drill.do("a: reload")


def test_one_who_has_shot_joins_no_melee_that_round():
    fight = Fight(a=BOW, b=FAR | {"shield": True}, a2={"at": [7, 7]})
    fight.play(1, "a: shoot b", script(shot={"a": 1}))
    fight.play(1, "b: move 6,6")
    assert of_type(fight.play(1, "a2: attack b", script({"a2": 7, "b": 7})), "engaged")[0].joined == ()


@pytest.mark.parametrize(
    ("setup", "extra", "total"),
    [
        ({"b": FAR}, {"advantage": {"a": 3}}, 8),
        ({"b": MOVING}, {}, 5),
        ({"b": FAR, "map": marked(cover=[(9, 5)])}, {}, 5),
        ({"b": MOVING, "map": marked(cover=[(9, 5)])}, {}, 5),
        ({"b": FAR, "map": marked(cover=[(8, 5)])}, {"advantage": {"a": 3}}, 8),
        ({"b": FAR | {"shield": True}}, {}, 5),
        ({"b": MOVING | {"shield": True}}, {"disadvantage": {"a": 3}}, 2),
        ({"b": MOVING | {"shield": True, "shield_damage": 1}}, {}, 5),
        ({"b": FAR | {"holds": "a2"}, "a2": {"at": [9, 6]}}, {"advantage": {"a": [1, 3]}}, 8),
    ],
    ids=[
        "open",
        "moving",
        "cover",
        "both",
        "behind cover",
        "shield",
        "moving shield",
        "damaged shield",
        "in a hold",
    ],
)
def test_the_target_gives_a_shot_its_advantages_and_disadvantages(setup, extra, total):
    events = violence(a=BOW, **setup).do("a: shoot b", script(shot={"a": 5}, **extra))
    assert totals(events, "shot") == {"a": total}


def test_one_is_moving_from_its_walk_until_its_next_turn():
    fight = Fight(a=BOW, b=FAR)
    fight.play(1, "b: move 10,5")
    assert totals(fight.play(2, "a: shoot b", script(shot={"a": 5})), "shot") == {"a": 5}
    assert totals(fight.play(3, "a: shoot b", script(shot={"a": 5}, advantage={"a": 1})), "shot") == {"a": 6}
    assert conditions(fight, "b") == []


@pytest.mark.parametrize(("total", "check"), [(10, None), (11, "shield"), (15, "shield"), (16, "injury")])
def test_against_a_shield_a_modified_eleven_to_fifteen_is_a_shield_check(total, check):
    drill = violence(a={"missile": "javelin"}, b=MOVING | {"shield": True})
    dice = script(shot={"a": total + 4}, disadvantage={"a": 4}, **({check: {"b": 1}} if check else {}))
    purposes = [roll.purpose for roll in of_type(drill.do("a: shoot b", dice), "rolled")]
    assert purposes[2:] == ([check] if check else [])
