"""The referee's account of `force`."""

from tests.systems.force.ring import CLIFF, Bout, Ring

ANN, BO = {"name": "Ann"}, {"name": "Bo"}


def told(ring, last):
    return [line.strip() for line in ring.game.narrate().splitlines()[-last:]]


def test_a_takedown_is_told_step_by_step():
    ring = Ring(a=ANN | {"fr": 6}, b=BO).do(
        "a: takedown b", a_contact=11, a_shove=2, b_save=15, a_gap=7, a_grip=2
    )
    assert told(ring, 9) == [
        "Ann lunges to shove Bo: 11 against AC 11, and connects.",
        "Ann heaves (takedown): 8 against Resist 4, twice over.",
        "Bo is driven back 10 ft.",
        "Bo tries to save against paralysis: 13 against 14, a failure.",
        "Bo is knocked prone.",
        "Ann follows through to 7,5.",
        "Ann closes to wrestle Bo: 11 against AC 11, and gets a hand in.",
        "Ann tries for a grip on Bo: 8 against FD 8, a success.",
        "Ann has hold of Bo.",
    ]


def test_a_failed_stand_roll_is_told_as_an_attempt():
    ring = Ring(a=ANN | {"traits": ["club-smash"]}, b=BO)
    assert told(ring.do("a: attack b", a_attack=11, a_damage=1, b_stand=1), 2) == [
        "Bo tries to resist Ann's club smash: 1 against 10, a failure.",
        "Bo is knocked prone.",
    ]


def test_the_point_that_armour_cannot_stop_is_explained():
    ring = Ring(a=ANN, b=BO | {"av": 3}).do("a: attack b", a_attack=11, a_damage=2)
    assert told(ring, 1) == ["It deals 2 less AV 3, but a hit always hurts: Bo loses 1 HP (7 left)."]


def test_the_account_says_how_a_hold_ends():
    def holding(**setup):
        return Ring(a=ANN | {"holds": "b"}, b=BO | {"hp": 1}, **setup)

    assert told(holding().do("a: release"), 1) == ["Ann lets go of Bo."]
    assert told(holding().do("b: escape a", b_escape=10), 1) == ["Bo breaks free of Ann."]
    assert told(holding().do("a: attack b", a_attack=11, a_damage=1), 1) == ["Bo dies."]
    ring = holding(map=CLIFF).do("a: push-out east", a_shove=4)
    assert told(ring, 1) == ["Ann drives Bo 5 ft, out over the drop."]


def test_an_iron_mountain_is_named_as_the_cause_but_not_for_a_counter_trip():
    def failing(rank, *answers, **dice):
        ring = Ring(rules={"fd_mastery": "always"}, a=ANN, b={"mastery": {"force_defense": rank}})
        return told(ring.do("a: trip b", *answers, a_trip=1, **dice), 1)

    assert failing("grand-master") == ["Ann rebounds from an iron mountain, and falls prone."]
    assert failing("expert", "trip a", b_trip=10) == ["Ann is knocked prone."]


def test_stances_are_announced_together():
    bout = Bout(a=ANN, b=BO).round("a: stance", "b: stance")
    assert "Ann and Bo take a defensive stance." in bout.game.narrate()
