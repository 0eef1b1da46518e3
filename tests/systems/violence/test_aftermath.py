"""Section 7: what becomes of those who are Down."""

import pytest

import affray
from tests.support import of_type, violence

from .fights import Fight, conditions, marked, rout, script

DAGGER = {"weapon": "dagger"}


@pytest.mark.parametrize("hurt", [0, 2])
@pytest.mark.parametrize(
    ("total", "fate"), [(10, "unconscious"), (11, "critical"), (15, "critical"), (16, "dead")]
)
def test_each_who_is_down_rolls_its_fate_with_two_for_each_injury(hurt, total, fate):
    drill = violence(a={"injuries": 5}, b={"conditions": ["down"], "injuries": hurt})
    minutes = {"b": 4} if fate == "unconscious" else {}
    [met] = of_type(
        drill.do("aftermath", script(aftermath={"b": total - 2 * hurt}, minutes=minutes)), "fate-met"
    )
    assert (met.fate, met.minutes) == (fate, 40 if minutes else 0)
    assert conditions(drill, "b") == sorted(["down", fate])
    assert drill.do("aftermath") == []


def test_nobody_is_unconscious_for_less_than_no_time():
    drill = violence(rules={"aftermath": {"unconscious": "d6-3"}}, b={"conditions": ["down"]})
    events = drill.do("aftermath", script(aftermath={"b": 1}, minutes={"b": 1}))
    assert of_type(events, "fate-met")[0].minutes == 0


@pytest.mark.parametrize(("medics", "counted"), [([], "dead"), (["red"], "dead"), (["blue"], "critical")])
def test_the_critical_count_as_dead_unless_their_side_has_a_medic(medics, counted):
    fight = Fight(a=DAGGER, top={"medics": medics})
    events = fight.play(1, "a: attack b", rout(injury={"b": 12}, aftermath={"b": 11}), ["injure"])
    assert fight.battle.outcome.casualties == {"red": {}, "blue": {counted: 1}}
    assert conditions(fight, "b") == ["critical", "down"]
    assert of_type(events, "fate-met")[0].treated == (counted == "critical")


@pytest.mark.parametrize(
    ("dice", "counted"),
    [({"injury": {"b": 7}}, "fallen"), ({"injury": {"b": 8}, "aftermath": {"b": 16}}, "dead")],
)
def test_the_fallen_roll_only_if_the_drop_put_them_down(dice, counted):
    fight = Fight(map=marked(drop=[(7, 5)]), a={"injuries": 1})
    fight.play(1, "a: attack b", rout(grapple={"a": 1}, **dice), ["grapple", "shove"])
    assert fight.battle.outcome.casualties == {"red": {"injured": 1}, "blue": {counted: 1}}


def test_both_going_down_in_one_exchange_is_a_draw_with_its_aftermath_in_the_log_and_the_counts(tmp_path):
    fight = Fight(a=DAGGER, b=DAGGER)
    dice = script({"a": 8, "b": 7}, injury={"a": 12, "b": 12}, aftermath={"a": 16, "b": 10}, minutes={"b": 3})
    events = fight.play(1, "a: attack b", dice, ["injure"])
    outcome = fight.battle.outcome
    assert (outcome.winner, outcome.ending, outcome.rounds) == (None, "draw", 1)
    assert outcome.casualties == {"red": {"dead": 1}, "blue": {"unconscious": 1}}
    assert [(event.who, event.fate) for event in of_type(events, "fate-met")] == [
        ("a", "dead"),
        ("b", "unconscious"),
    ]
    assert events[-1].type == "ended"

    fight.battle.save(tmp_path / "draw.jsonl")
    told = affray.Replay.open(tmp_path / "draw.jsonl").narrate()
    assert [line.strip() for line in told.splitlines() if line][-5:] == [
        "Aftermath",
        "a is dead.",
        "b lies unconscious for 30 minutes.",
        "A draw after 1 round: no side is left standing.",
        "Casualties: red 1 dead; blue 1 unconscious.",
    ]
