"""F10.6: training, and the Iron Body that it earns."""

from fractions import Fraction

import pytest

from affray import AffrayError
from affray.training import iron_body_lacks, mastery_chance
from tests.support import scenario
from tests.systems.force.ring import Ring

MOTES = {"Knowledge Arcana": "Magical Engineering", "meditation": None}


@pytest.mark.parametrize(
    ("partner", "chance"), [("Grand Master", "3/10"), ("expert", "3/10"), ("skilled", "3/20"), (None, "3/20")]
)
def test_the_chance_is_halved_without_a_partner_ranked_as_high(partner, chance):
    assert mastery_chance(0.3, "expert", partner) == Fraction(chance)


@pytest.mark.parametrize(
    ("motes", "days", "hours", "lacking"),
    [
        (MOTES, 7, 8, []),
        (MOTES, 6, 8, ["7 days"]),
        (MOTES, 7, 7.5, ["8 hours a day"]),
        ({"knowledge-arcana": "magical-engineering"}, 7, 8, ["a Meditation Mote"]),
        (MOTES | {"Knowledge Arcana": None}, 7, 8, ["the Knowledge Arcana Mote at Magical Engineering"]),
    ],
)
def test_iron_body_takes_two_motes_and_a_week_of_full_days(motes, days, hours, lacking):
    assert iron_body_lacks(motes, days, hours) == lacking


def test_a_scenario_changes_the_numbers_of_training():
    harsh = scenario("force", rules={"training": {"unpartnered_percent": 25, "iron_body_days": 30}})
    assert mastery_chance(Fraction(1, 3), "basic", scenario=harsh) == Fraction(1, 12)
    assert iron_body_lacks(MOTES, 7, 8, scenario=harsh) == ["30 days"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mastery_chance(30, "basic"), "base: a chance is a number from 0 to 1"),
        (lambda: mastery_chance(float("nan"), "basic"), "base"),
        (lambda: mastery_chance(1, "expret"), "rank: .*did you mean 'expert'"),
        (lambda: mastery_chance(1, "basic", "guru"), "partner: "),
        (lambda: mastery_chance(1, "basic", scenario=scenario("violence")), "a `force` scenario"),
        (lambda: iron_body_lacks(["meditation"], 7, 8), "motes: "),
        (lambda: iron_body_lacks(MOTES, "7", 8), "days: "),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(AffrayError, match=message):
        call()


def test_iron_body_adds_int_to_fd_and_not_to_resist():
    ring = Ring(b={"traits": ["iron-body"], "int": 3})
    assert ring.do("a: shove b", a_contact=11, a_shove=1).targets("shove") == [4]
    assert ring.do("a: trip b", a_trip=12).b.conditions == []
    assert ring.do("a: trip b", a_trip=13).b.conditions == ["prone"]
