from tests.agents.moments import CLIFF, ask, steps, turn, until
from tests.support import scenario

SWORD = {"weapon": "sword", "skill": 2}


def spoils(**setup):
    """A battle in which `a` has just won an exchange outright."""
    battle = until(scenario("violence", **setup), "action")
    battle.choose("attack b")
    assert battle.decision.topic == "injure-or-grapple"
    return battle


def test_it_goes_for_the_foe_that_it_is_likelier_to_beat():
    foes = {"b": SWORD | {"at": [8, 2], "skill": 5}, "c": SWORD | {"at": [9, 8], "skill": 0}}
    assert turn(scenario("violence", a=SWORD, **foes))[1] == "attack c"


def test_it_stands_where_no_second_foe_can_join_in():
    foes = {"b": {"at": [8, 5]}, "c": {"at": [8, 6], "skill": 1}}
    at, act = turn(scenario("violence", a=SWORD, **foes))
    assert act.startswith("attack")
    assert sorted(steps(at, foe["at"]) for foe in foes.values()) == [1, 2]


def test_it_turns_down_a_fight_at_bad_odds():
    assert ask(until(scenario("violence", a={"weapon": "club"}, b=SWORD | {"skill": 5}), "action")) == "pass"


def test_it_grapples_full_mail_with_a_dagger_and_cuts_a_bare_foe_with_an_axe():
    assert ask(spoils(a={"weapon": "dagger", "skill": 30}, b={"armor": "fullmail"})) == "grapple"
    assert ask(spoils(a={"weapon": "dane-axe", "skill": 30})) == "injure"


def test_it_shoves_a_beaten_foe_over_a_drop():
    winner = SWORD | {"skill": 30, "shield": True, "at": [6, 5]}
    battle = spoils(map=CLIFF, a=winner, b={"at": [7, 5], "armor": "fullmail"})
    battle.choose(ask(battle))
    assert ask(battle) == "shove"


def test_it_frees_a_pinned_ally_first():
    others = {"a2": {"at": [8, 9], "conditions": ["pinned"]}, "c": {"at": [8, 8], "holds": "a2"}}
    assert turn(scenario("violence", a=SWORD, b={"at": [8, 2]}, **others))[1] == "attack c"


def test_an_archer_leaves_a_melee_to_shoot():
    at, act = turn(scenario("violence", a={"missile": "bow"}, b=SWORD))
    assert steps(at, (6, 5)) > 5
    assert act == "shoot b"
