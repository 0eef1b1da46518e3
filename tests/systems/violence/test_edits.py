"""Where a referee's edits meet these rules."""

from .fights import Fight, conditions, script


def test_a_condition_from_the_referee_is_told():
    fight = Fight(b={"mounted": True})
    fight.battle.edit("b", add=["prone", "disarmed"])
    told = [line.strip() for line in fight.battle.narrate().splitlines()]
    assert told[-3:] == ["b is prone.", "b is unhorsed.", "b is disarmed."]


def test_nobody_is_put_on_a_horse_while_prone():
    fight = Fight(b={"conditions": ["prone"]})
    fight.battle.edit("b", set={"mounted": True})
    assert not fight.state()["b"]["mounted"]


def test_heavy_mail_ends_a_choke():
    fight = Fight(a={"holds": "b"}, b={"conditions": ["choking"]})
    fight.battle.edit("b", set={"armor": "fullmail"})
    assert conditions(fight, "b") == []


def test_a_shield_given_for_a_broken_one_is_whole():
    fight = Fight(a={"weapon": "mace"}, b={"shield": True, "shield_damage": 1})
    fight.play(1, "a: attack b", script({"a": 7, "b": 7}, shield={"b": 20}))
    fight.battle.edit("b", set={"shield": True})
    assert (fight.state()["b"]["shield"], conditions(fight, "b")) == (True, [])


def test_one_who_joins_with_a_useless_arm_has_a_broken_one():
    fight = Fight(script({"a": 12, "c": 2}, grapple={"a": 4}), b={"at": [12, 5]})
    fight.battle.add({"id": "c", "side": "blue", "at": [6, 5], "conditions": ["arm-locked"]})
    for action in ("pass", "attack c", "grapple", "joint-lock"):
        fight.battle.choose(action)
    fight.wait(2, "a", "action")
    fight.battle.choose("release")
    assert conditions(fight, "c") == ["arm-locked"]
