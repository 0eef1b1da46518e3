import copy
import json
import pickle

import pytest

import affray
from affray.testing import ScriptedDice
from tests.support import mirror, of_type, play_until, rolls, scenario

WRESTLERS = {"a": {"fr": 12, "hr": 9, "dex": 9, "holds": "b"}, "b": {"hp": 60, "fd": 5}}


def paused_in_a_grind(seed=1):
    """After the roll, and before the choice of a row."""
    battle = play_until(affray.Battle(scenario("force", **WRESTLERS), seed), "action")
    battle.choose("grind")
    assert battle.decision.topic == "grind"
    return battle


def verifies(battle, tmp_path):
    battle.save(tmp_path / "battle.jsonl")
    return affray.Replay.open(tmp_path / "battle.jsonl").verify() is None


def test_choose_returns_the_new_events_and_plays_for_nobody_else():
    battle = affray.Battle(mirror(), 7)
    before = battle.events
    fresh = battle.choose("fight", "for the king")
    assert [(event.type, event.who, event.note) for event in fresh] == [("chose", "red-1", "for the king")]
    assert battle.events == before + fresh
    assert battle.decision.chooser == "red-2"


def test_zero_is_a_seed_and_none_picks_a_fresh_one():
    assert affray.Battle(mirror(), 0).seed == 0
    assert len({affray.Battle(mirror()).seed for _ in range(5)}) == 5


@pytest.mark.parametrize(
    ("seed", "error"), [(-1, ValueError), (1 << 300, ValueError), ("7", TypeError), (1.0, TypeError)]
)
def test_what_is_not_a_seed_is_refused(seed, error):
    with pytest.raises(error, match="a seed is"):
        affray.Battle(mirror(), seed)


def test_a_128_bit_seed_survives_a_save(tmp_path):
    affray.Battle(mirror(), (1 << 128) - 1).save(tmp_path / "save")
    assert affray.Battle.resume(tmp_path / "save").seed == (1 << 128) - 1


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("move 6,5", "b stands there"),
        ("move 15,5", "no path of 30 ft or less leads to 15,5"),
        ("move 16,5", "it needs a square from 0,0 to 15,11"),
        ("mvoe 4,5", "did you mean 'move'"),
        ("stand", "it is not prone"),
        ("attack b", "'attack' is not on offer"),
        (None, "an action is text"),
    ],
)
def test_an_illegal_action_names_its_cause_and_changes_nothing(action, reason):
    battle = play_until(affray.Battle(scenario("force", a={"dex": 9}), 1), "move")
    before = battle.events, battle.decision, battle.state()
    with pytest.raises(affray.IllegalAction, match=f"^a cannot .*{reason}"):
        battle.choose(action)
    assert (battle.events, battle.decision, battle.state()) == before


def test_an_action_is_logged_in_its_one_form_however_it_was_typed():
    battle = play_until(affray.Battle(scenario("force", a={"dex": 9}), 1), "move")
    assert battle.choose("  Move (5, 4) ")[0].action == "move 5,4"


def test_a_finished_battle_takes_no_choice():
    battle = affray.Battle(mirror(), 1)
    assert battle.run() == battle.outcome
    assert battle.decision is None
    with pytest.raises(affray.IllegalAction, match="the battle is over"):
        battle.choose("pass")
    assert battle.fork().outcome == battle.outcome


@pytest.mark.parametrize(
    "twin_of", [affray.Battle.fork, copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_a_copy_in_mid_procedure_is_a_true_fork(twin_of):
    battle = paused_in_a_grind()
    twin, before = twin_of(battle), battle.state()
    assert twin.decision == battle.decision
    twin.run("random")
    assert battle.state() == before
    battle.run("random")
    assert twin._encoded() == battle._encoded()


def test_a_fork_with_a_seed_keeps_the_past_and_rolls_a_new_future_that_verifies(tmp_path):
    battle = paused_in_a_grind()
    futures = set()
    for seed in range(4):
        fork = battle.fork(seed=seed).fork()
        assert fork.events[:-1] == battle.events
        assert fork.decision == battle.decision
        fork.save(tmp_path / "paused")
        resumed = affray.Battle.resume(tmp_path / "paused")
        assert fork.run("random") == resumed.run("random")
        assert fork._encoded() == resumed._encoded()
        assert verifies(fork, tmp_path)
        futures.add(tuple(roll.faces for roll in rolls(fork.events, "initiative")))
    assert len(futures) == 4


def test_a_fork_under_other_rules_rebuilds_ratings_and_verifies(tmp_path):
    battle = paused_in_a_grind()
    fork = battle.fork(rules={"ratings": {"ac": 15}, "Chain Cost": "rising"})
    assert [event.type for event in fork.events[len(battle.events) :]][:2] == ["rewound", "rules-changed"]
    assert rolls(fork.events, "grind")[0].faces == rolls(fork.events, "grind")[1].faces
    assert fork.decision.id > battle.decision.id
    fork.save(tmp_path / "paused")
    resumed = affray.Battle.resume(tmp_path / "paused")
    assert resumed.decision == fork.decision
    for each in (fork, resumed):
        each.run("brawler")
    assert fork._encoded() == resumed._encoded()
    assert {roll.against[0] for roll in rolls(fork.events, "attack")} == {("AC", 15), ("AC", 15 + 9)}
    assert verifies(fork, tmp_path)


def test_bad_rules_for_a_fork_are_refused_like_a_files():
    with pytest.raises(affray.ScenarioError, match="did you mean 'rising'"):
        paused_in_a_grind().fork(rules={"chain_cost": "risin"})


def test_any_recorded_choice_can_be_gone_back_to():
    battle = affray.Battle(scenario("force", **WRESTLERS), 1)
    battle.run("random")
    replay = affray.Replay(battle._encoded().decode())
    for choice in of_type(battle.events, "chose")[:25]:
        again = affray.Battle.resume(replay, at=choice.n)
        assert again.events == replay.events[: choice.n]
        again.choose(choice.action)
        again.run("random")
        assert again._encoded() == battle._encoded()
    with pytest.raises(affray.ReplayError, match="event 0 is not a choice"):
        affray.Battle.resume(replay, at=0)


def test_a_side_sees_the_same_whatever_the_dice_and_the_enemys_intentions():
    seen = []
    for intention, seed in [("fight", None), ("stance", None), ("fight", 99)]:
        battle = affray.Battle(mirror(), 123456789)
        for _ in range(4):
            battle.choose(intention)
        battle = battle.fork(seed=seed)
        battle.choose("stance")
        view = battle.observe("blue")
        guess = view.fork(seed=1)
        guess.run()
        seen.append((json.dumps(view), view.events, view.odds("fight"), guess.state()))
    assert seen[0] == seen[1] == seen[2]
    assert view["declared"] == {"blue-1": "stance"}
    assert "123456789" not in seen[0][0] + repr(view.events)


def test_an_observation_keeps_to_its_moment():
    battle = affray.Battle(mirror(), 1)
    view, before = battle.observe("red"), battle.state()
    battle.run()
    assert view["state"] == view.state() == before != battle.state()


def test_a_fork_for_one_side_draws_the_enemys_intentions_anew():
    battle = affray.Battle(mirror(), 1)
    for _ in range(5):
        battle.choose("fight")
    drawn = [
        [event.action for event in of_type(battle.fork(seed, as_side="blue").events, "chose")]
        for seed in range(20)
    ]
    assert {each[0] for each in drawn} == {"fight", "stance"}
    assert {each[4] for each in drawn} == {"fight"}


def test_intentions_that_have_been_revealed_are_not_drawn_anew():
    battle = affray.Battle(scenario("force"), 1)
    battle.choose("stance")
    battle.choose("stance")
    assert battle.decision.topic == "warding-wield"
    assert all(battle.fork(seed, as_side="red").events[:-1] == battle.events for seed in range(10))
    assert battle.odds("decline").combatants["b"]["conditions"]["stance"] == 1


def test_each_effect_leads_back_to_its_roll_and_its_choice():
    dice = ScriptedDice({"a": {"initiative": 6, "attack": 15, "damage": 8}, "b": {"initiative": 1}})
    battle = play_until(affray.Battle(scenario("force", a={"weapon": "sword"}), dice=dice), "action")
    battle.choose("attack b")
    [death] = of_type(battle.events, "went-out")
    roll = battle.events[death.cause]
    assert (death.rule, roll.purpose, battle.events[roll.cause].action) == ("F5.2", "damage", "attack b")


def test_a_closed_battle_keeps_its_record_and_refuses_play():
    with affray.Battle(mirror(), 1) as battle:
        battle.choose("fight")
    assert battle.events[-1].type == "chose"
    with pytest.raises(RuntimeError, match="closed"):
        battle.choose("fight")
