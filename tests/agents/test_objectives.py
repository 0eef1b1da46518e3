"""The tacticians of both games, on attack and on defence."""

import pytest

import affray
from tests.agents.moments import steps, turn
from tests.support import scenario

pytestmark = pytest.mark.parametrize("ruleset", ["force", "violence"])

SWORD = {"weapon": "sword"}


def aiming(ruleset, objective, **combatants):
    combatants = {who: SWORD | block for who, block in combatants.items()}
    return scenario(ruleset, top={"objectives": [objective]}, **combatants)


def test_it_runs_for_its_goal_and_leaves_the_enemy_behind(ruleset):
    goal = {"side": "red", "reach": [[15, 11]]}
    setup = aiming(ruleset, goal, a={"at": [3, 3]}, b={"at": [0, 0], "speed": 5})
    outcome = affray.Battle(setup, 1).run()
    assert (outcome.winner, outcome.rounds) == ("red", 2)


def test_it_stands_on_the_enemys_goal(ruleset):
    goal = {"side": "blue", "reach": [[2, 2]]}
    assert turn(aiming(ruleset, goal, a={"at": [5, 5]}, b={"at": [12, 2]}))[0] == (2, 2)


def test_it_goes_for_the_enemys_runner(ruleset):
    goal = {"side": "blue", "reach": [[0, 0], [0, 1], [0, 2]], "who": "c"}
    assert steps(turn(aiming(ruleset, goal, a={}, b={"at": [5, 8]}, c={"at": [10, 2]}))[0], (10, 2)) == 1


def test_it_takes_the_ground_that_it_must_hold_and_stays_there(ruleset):
    goal = {"side": "red", "hold": [[1, 1]], "rounds": 3}
    setup = aiming(ruleset, goal, a={}, b={"at": [6, 7], "speed": 0})
    outcome = affray.Battle(setup, 1).run()
    assert (outcome.winner, outcome.rounds) == ("red", 3)


def test_it_disputes_the_ground_that_the_enemy_holds(ruleset):
    goal = {"side": "blue", "hold": [[1, 1], [2, 1]], "rounds": 3}
    assert turn(aiming(ruleset, goal, a={}, b={"at": [1, 1]}, c={"at": [7, 7]}))[0] == (2, 1)


def test_it_passes_a_nearer_foe_for_the_one_that_it_must_kill(ruleset):
    setup = aiming(ruleset, {"side": "red", "kill": "c"}, a={}, b={"at": [5, 8]}, c={"at": [11, 5]})
    assert turn(setup)[1].endswith(" c")


def test_one_who_must_not_fall_keeps_out_of_the_enemys_charge(ruleset):
    setup = aiming(ruleset, {"side": "blue", "kill": "a"}, a={}, a2={"at": [5, 9]}, b={"at": [10, 5]})
    assert steps(turn(setup)[0], (10, 5)) > 7


def test_one_who_need_only_last_does_not_go_looking_for_a_fight(ruleset):
    setup = aiming(ruleset, {"side": "red", "survive": 6}, a={"at": [0, 0]}, b={"at": [15, 11], "speed": 0})
    battle = affray.Battle(setup, 1)
    assert battle.run().winner == "red"
    assert steps(battle.state()["a"]["at"], (15, 11)) > 7
