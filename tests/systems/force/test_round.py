"""Section 3: the round."""

import pytest

from tests.support import of_type
from tests.systems.force.ring import CLIFF, Bout, columns


def turns(bout):
    return [event.who for event in of_type(bout.events, "turn-began")]


def test_a_round_is_intentions_and_then_a_move_and_an_action_each_and_pass_is_always_there():
    bout = Bout().round()
    assert [(each.chooser, each.kind) for each in bout.asked] == [
        *[("a", "intention"), ("b", "intention")],
        *[("a", "move"), ("a", "action"), ("b", "move"), ("b", "action")],
    ]
    assert [each.options[-1] for each in bout.asked[2:]] == ["pass"] * 4


def test_the_action_follows_the_move():
    bout = Bout(b={"at": [9, 5]}).round("a: move 8,5", "a: attack b", a_attack=11, a_damage=2)
    assert (bout.a.at, bout.b.hp) == ([8, 5], 6)


def test_upkeep_comes_before_intentions():
    bout = Bout({"b_damage": 3}, map=columns("^", 6))
    assert (bout.b.hp, bout.game.decision.kind) == (5, "intention")


def test_an_intention_is_hidden_from_the_enemy_until_all_are_revealed():
    battle = Bout({"a_initiative": 2, "b_initiative": 1}, a={"spells": ["fireball"]}).game
    assert battle.decision.options == ("fight", "stance", "cast fireball")
    assert [event.audience for event in battle.choose("stance")] == ["red"]
    assert battle.state()["a"]["conditions"] == []
    assert of_type(battle.choose("fight"), "intentions-revealed")[0].intentions == (("a", "stance"),)
    assert battle.state()["a"]["conditions"] == ["stance"]


def test_initiative_is_a_d6_and_dex_rolled_anew_each_round():
    bout = Bout(b={"dex": 2})
    assert turns(bout.round(a_initiative=4, b_initiative=3)) == ["b", "a"]
    assert turns(bout.round(a_initiative=6, b_initiative=3)) == ["a", "b"]


@pytest.mark.parametrize(("lot", "order"), [(1, ["b", "a"]), (3, ["a", "b"])])
def test_a_tie_in_initiative_falls_by_lot(lot, order):
    assert turns(Bout().round(a_initiative=4, b_initiative=4, a_lot=lot, b_lot=2)) == order


def test_one_who_is_out_has_no_turn_and_blocks_no_square():
    bout = Bout(b={"hp": 1}, b2={"at": [0, 0]}).round("a: attack b", a_attack=11, a_damage=1)
    assert turns(bout) == ["a", "b2"]
    assert bout.round("a: move 6,5").a.at == bout.b.at == [6, 5]


def test_the_last_side_with_someone_not_out_wins():
    bout = Bout(map=CLIFF, b={"hp": 20}).round("a: shove b", a_contact=11, a_shove=4, b_damage=[1, 1])
    assert (bout.b.conditions, bout.game.outcome.winner) == (["fallen"], "red")


def test_with_nobody_left_it_is_a_draw():
    outcome = Bout(
        {"a_damage": 1, "b_damage": 1}, map=columns("^", 5, 6), a={"hp": 1}, b={"hp": 1}
    ).game.outcome
    assert (outcome.winner, outcome.ending) == (None, "draw")


def test_time_runs_out_after_the_last_round():
    bout = Bout(top={"max_rounds": 2})
    assert bout.round().game.outcome is None
    assert bout.round().game.outcome.ending == "timeout"


def test_only_the_able_react():
    bout = Bout(b={"conditions": ["restrained"]}, b2={"at": [6, 6]}).round("a: move 3,5")
    assert [each.chooser for each in bout.asked if each.kind == "reaction"] == ["b2"]


def test_reactions_come_in_scenario_order_and_stop_when_their_cause_does():
    bout = Bout(a={"hp": 1}, a2={"at": [0, 0]}, b2={"at": [6, 4]}, b3={"at": [6, 6]})
    bout.round("a: move 3,5", "b2: attack a", b2_attack=11, b2_damage=1)
    assert [each.chooser for each in bout.asked if each.kind == "reaction"] == ["b", "b2"]
    assert (bout.a.conditions, bout.a.at) == (["dead"], [5, 5])
