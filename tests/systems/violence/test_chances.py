"""icepool works out the dice on its own, and `odds` must agree with it."""

from fractions import Fraction

import pytest
from icepool import d6, d20, highest

import affray
from tests.support import scenario

CERTAIN = {"armor": {"none": {"down": -100}}, "shield": {"damaged": -100, "broken": -100}}
"""Every check downs or breaks, so a condition shows that the check was made."""

TWO_D6 = 2 @ d6


def chance(die):
    return die.probability(True)


def odds_of(step, rules=CERTAIN, **setup):
    found = affray.odds(scenario("violence", rules=rules, **setup), step).combatants
    return {who: each["conditions"] for who, each in found.items()}


def test_an_even_melee_differs_by_0_1_2_and_3_or_more_as_icepool_says():
    gap = abs(TWO_D6 - TWO_D6).clip(0, 3)
    assert (list(gap.quantities()), gap.denominator()) == ([146, 280, 250, 620], 1296)
    _, by_one, by_two, by_more = map(gap.probability, range(4))

    bare = {"weapon": "sword"}
    unshielded = odds_of("a: attack b", a=bare, b=bare)
    shielded = odds_of("a: attack b", a=bare | {"shield": True}, b=bare | {"shield": True})
    # When a win by two passes the shield, only a difference of one is left to break it.
    close = odds_of(
        "a: attack b", CERTAIN | {"melee": {"loser_injured": 2}}, a=bare | {"shield": True}, b=bare
    )
    for who in "ab":
        assert unshielded[who] == {"down": by_one + (by_two + by_more) / 2}
        assert shielded[who] == {"down": by_more / 2, "shield-broken": by_one + by_two / 2}
    assert close["a"]["shield-broken"] == by_one


@pytest.mark.parametrize(
    ("roll", "expected", "factors"),
    [
        (d20, Fraction(1, 4), {}),
        (d20 + d6, Fraction(51, 120), {"advantages": ["sun"]}),
        (d20 + highest(d6, d6), Fraction(341, 720), {"advantages": ["sun", "wind"]}),
        (d20 - d6, Fraction(1, 12), {"disadvantages": ["fog"]}),
    ],
    ids=["plain", "one Advantage", "two Advantages", "a Disadvantage"],
)
def test_a_shot_hits_as_icepool_says(roll, expected, factors):
    assert chance(roll >= 16) == expected
    found = odds_of("a: shoot b", a={"missile": "bow"} | factors, b={"at": [9, 5], "conditions": ["moving"]})
    assert found["b"]["down"] == expected


def test_a_knight_against_five_is_exact_small_and_as_icepool_says():
    squares = [[5, 4], [5, 6], [7, 4], [7, 6]]
    peasants = {f"a{n}": {"at": at} for n, at in enumerate(squares, 2)}
    loaded = scenario("violence", b={"skill": "veteran", "weapon": "sword", "armor": "fullmail"}, **peasants)
    found = affray.odds(loaded, "a: attack b", budget=1000)
    struck = highest(*[TWO_D6] * 5) - (TWO_D6 + 4)
    checked = chance(struck.map(lambda lead: lead > 0 or lead == -1))
    assert found.combatants["b"]["injuries"][1] == checked * chance(d20 - 4 >= 11)
