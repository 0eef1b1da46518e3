"""V5.1, V5.2 and V0: the grapple's rows, and where a push can end."""

import pytest

from tests.support import of_type, rolls, violence

from .fights import Fight, conditions, injuries, marked, rout, script, totals

ROWS = ("choke", "pin", "joint-lock", "throw", "slam", "shove", "go-to-ground")
BYSTANDER = {"b2": {"at": [12, 10]}}


def grapple(drill, row, *more, **dice):
    return drill.do("a: attack b", rout(grapple={"a": 6}, **dice), ["grapple", row, *more])


def offered(face=None, **setup):
    drill = violence(**setup)
    events = drill.do("a: attack b", rout(grapple={"a": face} if face else {}), ["grapple", "shove"])
    return drill.asked[1].options, [roll.dice for roll in rolls(events, "grapple")]


def square(drill, who="b"):
    return tuple(drill.state()[who]["at"])


def test_the_winner_picks_even_when_it_was_the_one_attacked():
    drill = violence()
    drill.do("b: attack a", rout(injury={"b": 1}), "injure")
    assert [(each.chooser, each.kind, each.options) for each in drill.asked] == [
        ("a", "pick", ("injure", "grapple"))
    ]


def test_a_winner_by_one_grapples_first_and_is_then_struck_with_the_weapon_that_was_held():
    drill = violence(b={"weapon": "axe"})
    dice = script({"a": 9, "b": 7}, grapple={"a": 5}, injury={"a": 5})
    events = drill.do("a: attack b", dice, ["grapple", "pin"])
    assert [roll.purpose for roll in of_type(events, "rolled")][2:] == ["grapple", "injury"]
    assert totals(events, "injury") == {"a": 7}


@pytest.mark.parametrize("face", range(1, 7))
def test_any_row_up_to_the_roll_is_open_highest_first(face):
    assert offered(face) == (ROWS[6 - face :], ["d6"])


@pytest.mark.parametrize(("face", "best"), [(1, "slam"), (5, "choke"), (6, "choke")])
def test_a_skilled_grappler_adds_one(face, best):
    assert offered(face, a={"skilled_grappler": True})[0][0] == best


@pytest.mark.parametrize(
    ("weapon", "die"), [("dagger", "d6"), ("tankard", "d6"), ("club", "d3"), ("polearm", "d3")]
)
def test_a_weapon_with_any_reach_makes_it_a_d3_and_any_weapon_has_a_pommel(weapon, die):
    assert offered(2, a={"weapon": weapon}) == (("slam", "pommel", "shove", "go-to-ground"), [die])


def test_the_disarmed_grapple_as_the_unarmed_do():
    assert offered(2, a={"weapon": "sword", "conditions": ["disarmed"]}) == (ROWS[4:], ["d6"])


def test_a_shield_bearer_has_only_the_first_row_and_does_not_roll():
    assert offered(a={"shield": True, "skilled_grappler": True}) == (ROWS[5:], [])


@pytest.mark.parametrize(("face", "best"), [(2, "slam"), (3, "throw"), (6, "throw")])
def test_a_higher_shield_row_caps_the_roll_and_does_not_replace_it(face, best):
    assert offered(face, a={"shield": True}, rules={"grapple": {"shield_row": 3}})[0][0] == best


@pytest.mark.parametrize(("armor", "best"), [("halfmail", "choke"), ("fullmail", "pin")])
def test_heavy_mail_cannot_be_choked(armor, best):
    assert offered(6, b={"armor": armor})[0][0] == best


def test_a_roll_below_every_row_comes_to_nothing():
    drill = violence(rules={"grapple": {"die": "d6-1"}})
    before = drill.state()
    drill.do("a: attack b", rout(grapple={"a": 1}), "grapple")
    assert drill.state() == before


@pytest.mark.parametrize(("start", "end"), [((6, 5), (7, 5)), ((6, 6), (7, 7)), ((5, 4), (5, 3))])
def test_a_shove_pushes_five_feet_straight_away(start, end):
    drill = violence(b={"at": start})
    grapple(drill, "shove")
    assert (square(drill), conditions(drill, "b")) == (end, [])


@pytest.mark.parametrize(
    "setup", [{"map": marked(wall=[(7, 5)])}, {"b2": {"at": [7, 5]}}], ids=["wall", "creature"]
)
def test_a_shove_that_is_stopped_fells_on_three_in_six(setup):
    drill = violence(**setup)
    grapple(drill, "shove", fall={"b": 4})
    assert (square(drill), conditions(drill, "b")) == ((6, 5), [])
    events = grapple(drill, "shove", fall={"b": 3}, injury={"b": 10})
    assert (conditions(drill, "b"), totals(events, "injury")) == (["prone"], {"b": 6})


def test_going_to_ground_lays_both_prone_and_is_no_hold():
    drill = violence()
    grapple(drill, "go-to-ground")
    assert conditions(drill, "a") == conditions(drill, "b") == ["prone"]


@pytest.mark.parametrize(
    ("row", "dice", "bonus"), [("go-to-ground", {}, 2), ("slam", {"injury": {"b": 1}}, 3)]
)
def test_a_grapples_bonus_lasts_until_the_next_round_ends(row, dice, bonus):
    fight = Fight()
    fight.play(1, "a: attack b", rout(grapple={"a": 2}, **dice), ["grapple", row])
    for number, lead in ((2, bonus), (3, 0)):
        rolled = totals(fight.play(number, "b: attack a", script({"a": 7 - lead, "b": 7})), "melee")
        assert rolled["a"] == rolled["b"]


def test_a_grapples_bonus_counts_against_nobody_else():
    drill = violence(b2={"at": [4, 5]}, b3={"at": [3, 5]})
    drill.do("a: attack b", script({"a": 12, "b": 2, "b2": 2}, grapple={"a": 1}), ["grapple", "go-to-ground"])
    assert totals(drill.do("a: attack b2", script({"a": 8, "b2": 7})), "melee") == {"a": 8, "b2": 8}


@pytest.mark.parametrize(
    ("row", "top", "total"),
    [("slam", {}, 5), ("slam", {"slam_lethality": 3}, 8), ("pommel", {"slam_lethality": 3}, 4)],
)
def test_a_slam_or_a_pommel_is_an_injury_check_and_a_hold(row, top, total):
    drill = violence(a={"weapon": "mace"}, b={"shield": True}, top=top)
    events = drill.do("a: attack b", rout(grapple={"a": 2}, injury={"b": 5}), ["grapple", row])
    assert totals(events, "injury") == {"b": total}
    assert (drill.state()["a"]["holds"], conditions(drill, "b")) == ("b", ["grappled"])


def test_a_slam_that_downs_leaves_no_hold():
    drill = violence()
    grapple(drill, "slam", injury={"b": 12})
    assert (drill.state()["a"]["holds"], conditions(drill, "b")) == (None, ["down"])


def test_a_throw_pushes_ten_feet_and_fells_on_five_in_six():
    drill = violence()
    grapple(drill, "throw", fall={"b": 6})
    assert (square(drill), conditions(drill, "b")) == ((8, 5), [])
    drill = violence(top={"ground_lethality": 2})
    events = grapple(drill, "throw", fall={"b": 5}, injury={"b": 5})
    assert (conditions(drill, "b"), totals(events, "injury")) == (["prone"], {"b": 7})


@pytest.mark.parametrize("who", ["a2", "b2"])
@pytest.mark.parametrize(("face", "falls"), [(3, True), (4, False)])
def test_friend_or_foe_who_stops_a_throw_falls_on_three_in_six(who, face, falls):
    drill = violence(**{who: {"at": [8, 5]}})
    grapple(drill, "throw", fall={"b": 6, who: face}, injury={who: 5} if falls else {})
    assert (square(drill), conditions(drill, who), injuries(drill, who)) == ((7, 5), ["prone"] * falls, falls)


def test_a_locked_arm_fights_unarmed_until_the_hold_ends():
    drill = violence(b={"weapon": "spear"})
    grapple(drill, "joint-lock", "decline")
    assert (drill.asked[2].options, conditions(drill, "b")) == (
        ("break", "decline"),
        ["arm-locked", "grappled"],
    )
    assert totals(drill.do("b: attack a", script({"a": 7, "b": 7})), "melee") == {"a": 7, "b": 7}
    drill.do("a: release")
    assert totals(drill.do("b: attack a", script({"a": 10, "b": 7})), "melee") == {"a": 10, "b": 10}


@pytest.mark.parametrize(("face", "after"), [(2, (1, ["arm-locked"])), (3, (0, []))])
def test_an_arm_breaks_on_two_in_six_and_then_stays_useless(face, after):
    drill = violence(b={"armor": "fullmail"})
    grapple(drill, "joint-lock", "break", break_={"a": face})
    drill.do("a: release")
    assert (injuries(drill, "b"), conditions(drill, "b")) == after


def test_a_new_lock_is_a_new_try_unless_the_arm_is_broken():
    drill = violence()
    grapple(drill, "joint-lock", "break", break_={"a": 3})
    grapple(drill, "joint-lock", "break", break_={"a": 1})
    grapple(drill, "joint-lock")
    assert injuries(drill, "b") == 1


@pytest.mark.parametrize(
    ("row", "gained"), [("pin", ["disarmed", "grappled", "pinned"]), ("choke", ["choking", "grappled"])]
)
def test_the_pinned_and_the_choking_take_no_turns(row, gained):
    fight = Fight(b={"conditions": ["prone"]}, **BYSTANDER)
    fight.play(1, "a: attack b", rout(grapple={"a": 6}), ["grapple", row])
    assert conditions(fight, "b") == [*gained, "prone"]
    assert fight.battle.decision.chooser == "b2"


def test_a_choke_downs_when_the_next_round_ends():
    fight = Fight(**BYSTANDER)
    fight.play(1, "a: attack b", rout(grapple={"a": 6}), ["grapple", "choke"])
    fight.wait(2, "b2")
    assert conditions(fight, "b") == ["choking", "grappled"]
    fight.wait(3)
    assert (conditions(fight, "b"), injuries(fight, "b"), fight.state()["a"]["holds"]) == (["down"], 0, None)


def test_a_choke_that_is_interrupted_downs_nobody():
    fight = Fight(b2={"at": [4, 7]})
    fight.play(1, "a: attack b", rout(grapple={"a": 6}), ["grapple", "choke"])
    fight.play(2, "b2: move 4,5")
    fight.play(2, "b2: attack a", script({"b2": 8, "a": 7}, injury={"a": 1}), ["injure"])
    fight.wait(3)
    assert conditions(fight, "b") == []


def test_choking_again_starts_the_count_again():
    fight = Fight(a={"holds": "b"}, b={"conditions": ["choking"]}, **BYSTANDER)
    fight.play(1, "a: attack b", script(grapple={"a": 6}), ["grapple", "choke"])
    fight.wait(2)
    assert "down" not in conditions(fight, "b")


@pytest.mark.parametrize(("face", "after"), [(7, (1, [])), (8, (0, ["down"]))])
def test_a_push_onto_a_hazard_is_an_injury_check_at_plus_four(face, after):
    drill = violence(map=marked(hazard=[(7, 5)]))
    [check] = rolls(grapple(drill, "shove", injury={"b": face}), "injury")
    assert (check.rule, (injuries(drill, "b"), conditions(drill, "b"))) == ("V0", after)


def test_a_throw_across_hazards_checks_once_for_them_and_then_for_the_fall():
    drill = violence(map=marked(hazard=[(7, 5), (8, 5)]))
    events = grapple(drill, "throw", fall={"b": 1}, injury={"b": [1, 1]})
    assert [(roll.means, roll.total) for roll in rolls(events, "injury")] == [("hazard", 5), ("fall", 3)]


@pytest.mark.parametrize(("face", "after"), [(7, ["fallen"]), (8, ["down", "fallen"])])
@pytest.mark.parametrize("row", ["shove", "throw"])
def test_a_push_onto_a_drop_is_an_injury_check_and_the_end_of_its_fight(row, face, after):
    drill = violence(map=marked(drop=[(7, 5)]))
    grapple(drill, row, injury={"b": face})
    assert (square(drill), conditions(drill, "b"), drill.state()["b"]["out"]) == ((7, 5), after, True)


def test_one_downed_by_a_hazard_makes_no_more_checks_on_its_way_over_a_drop():
    drill = violence(map=marked(hazard=[(7, 5)], drop=[(8, 5)]))
    grapple(drill, "throw", injury={"b": 20})
    assert conditions(drill, "b") == ["down", "fallen"]
