from fractions import Fraction

import pytest

import affray
from affray.testing import ScriptedDice
from tests.support import play_until, scenario

BASTION = {
    "at": [7, 5],
    "weapon": "maul",
    "fd": 19,
    "specialization": "bastion",
    "mastery": {"weapon": "skilled"},
    "traits": ["shield-interpose"],
}


def test_a_live_decision_has_the_odds_of_the_same_action_from_set_up():
    duel = scenario("force", a={"hr": 3, "fr": 6, "dex": 9}, b={"resist": 4})
    battle = play_until(affray.Battle(duel, 1), "action")
    assert battle.decision.chooser == "a"
    assert battle.odds("shove b").combatants == affray.odds(duel, "a: shove b").combatants


def test_odds_at_a_reaction_take_the_rolls_already_made_as_given():
    setup = scenario("force", a={"fr": 4}, b={"fd": 10}, b2=BASTION)
    dice = ScriptedDice({"a": {"initiative": 6, "gap": 11}, "b": {"initiative": 1}, "b2": {"initiative": 2}})
    battle = play_until(affray.Battle(setup, dice=dice), "action")
    battle.choose("wrestle b")
    assert battle.odds("interpose").combatants["b"]["conditions"] == {"grappled": Fraction(6, 20)}
    assert battle.odds("decline").combatants["b"]["conditions"] == {"grappled": Fraction(15, 20)}


def test_asking_for_odds_uses_none_of_the_battles_dice():
    asked, untouched = (play_until(affray.Battle(scenario("force"), 5), "action") for _ in range(2))
    for option in asked.decision.options:
        asked.odds(option)
        asked.odds(option, samples=3)
    asked.run("brawler")
    untouched.run("brawler")
    assert asked.events == untouched.events


def test_a_step_that_is_illegal_in_every_branch_is_an_error_with_the_reason():
    for options in ({}, {"samples": 5}):
        with pytest.raises(affray.IllegalAction, match="b is 15 ft away, not adjacent"):
            affray.odds(scenario("force", b={"at": [8, 5]}), "a: attack b", **options)


def test_a_step_that_is_illegal_in_some_branches_is_skipped_there():
    odds = affray.odds(scenario("force", a={"weapon": "dagger"}, b={"hp": 1}), ["a: attack b", "a: attack b"])
    assert odds.combatants["b"]["conditions"] == {"dead": Fraction(3, 4)}


def test_hit_points_that_are_dice_are_part_of_the_odds():
    odds = affray.odds(scenario("force", b={"hp": "1d4"}), "a: pass")
    assert odds.combatants["b"]["hp"] == dict.fromkeys([4, 3, 2, 1], Fraction(1, 4))


def test_a_kill_chain_through_eight_foes_takes_few_branches():
    ring = [[4, 4], [5, 4], [6, 4], [4, 5], [4, 6], [5, 6], [6, 6]]
    foes = {f"b{n}": {"at": at, "hp": 4} for n, at in enumerate(ring)}
    hero = {"level": 10, "hr": 6, "weapon": "greatsword", "traits": ["chop-til-you-drop"]}
    odds = affray.odds(scenario("force", a=hero, b={"hp": 4}, **foes), "a: attack b")
    assert odds.combatants["b6"]["conditions"]["dead"] == (Fraction(16, 20) * Fraction(7, 10)) ** 8
    assert odds.branches < 200


def test_a_branch_of_many_rolls_counts_for_more_so_that_a_budget_bounds_the_time():
    crowd = {f"b{n}": {"at": [7, 3 + n], "hp": 1} for n in range(4)}
    breath = scenario("force", a={"spells": ["fire-breath"]}, b={"hp": 1}, **crowd)
    # One for the set-up, and one for the aim. Then the damage always kills, and five saves give 32 paths.
    assert affray.odds(breath, "a: cast fire-breath east").branches == 2 + 32 * 2


def test_a_budget_that_runs_out_says_so():
    with pytest.raises(affray.OddsBudgetError, match="budget of 3 branches"):
        affray.odds(scenario("force", a={"weapon": "sword"}), "a: attack b", budget=3)


@pytest.mark.parametrize(
    ("step", "message"),
    [("attack b", "must be 'ID: ACTION' or 'upkeep'"), ("aa: pass", "no combatant 'aa'; did you mean 'a'")],
)
def test_a_malformed_step_is_explained(step, message):
    with pytest.raises(affray.IllegalAction, match=message):
        affray.odds(scenario("force"), step)
