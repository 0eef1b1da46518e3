import random
from collections import Counter

import numpy as np
import pytest

import affray
from affray.envs import Limits, aec_env, gym_env, transitions
from tests.envs.play import RULESETS, alike, busy, pick, played, skirmish
from tests.support import scenario


@pytest.mark.parametrize("ruleset", RULESETS)
def test_each_combatant_gets_its_sides_result_once_even_if_it_fell_early(ruleset):
    env, fallen_winners = aec_env(skirmish(ruleset)), 0
    for seed in range(12):
        turns = list(played(env, seed))
        winner, state = env.battle.outcome.winner, env.battle.state()
        paid = sorted((agent, reward, terminated) for agent, _, reward, terminated, *_ in turns if reward)
        assert paid == [
            (who, 1 if state[who]["side"] == winner else -1, True) for who in sorted(state) if winner
        ]
        fallen_winners += sum(each["out"] and each["side"] == winner for each in state.values())
    assert fallen_winners


def test_the_round_cap_is_truncation():
    apart = scenario("force", ".#.", top={"max_rounds": 2}, a={"at": [0, 0]}, b={"at": [2, 0]})
    endings = [turn[2:5] for turn in played(aec_env(apart), 1) if turn[5] is None]
    assert endings == [(0, False, True)] * 2
    env = gym_env(apart, opponent="brawler")
    env.reset(seed=1)
    assert [env.step("fight")[1:4] for _ in range(2)] == [(0, False, False), (0, False, True)]


def test_a_reaction_is_a_step_of_whoever_reacts():
    env = aec_env(scenario("force", a={"dex": 10}))
    env.reset(seed=1)
    for action in ("fight", "fight", "move 1,5"):
        env.step(action)
    assert (env.agent_selection, list(env.options().values())) == ("b", ["decline", "attack a"])
    assert not env.observe("a")["action_mask"].any()


def test_a_sampler_gives_each_episode_its_own_scenario_in_the_same_spaces():
    def draw(rng):
        crowd = {"id": "b", "side": "blue", "count": int(rng.integers(1, 6))}
        return {"ruleset": "force", "combatants": [{"id": "a", "side": "red"}, crowd]}

    def sizes(env):
        return [env.reset(seed=seed) or len(env.agents) for seed in (5, *[None] * 9)]

    env = aec_env(draw)
    assert sizes(env) == sizes(aec_env(draw))
    assert len(set(sizes(env))) > 2
    assert env.infos["combatant_1"] == {"id": "b-1", "side": "blue"}


def test_a_sampler_may_not_leave_the_spaces():
    draws = iter([skirmish("force"), skirmish("violence"), scenario("force")])
    env = aec_env(lambda rng: next(draws), limits=Limits.fitting(skirmish("force")))
    for message in ("the spaces are for force", "does not fit the spaces: width 16"):
        with pytest.raises(affray.ScenarioError, match=message):
            env.reset()


@pytest.mark.parametrize("action", [0, -1, 10**9, 1.5, None, "attack b"])
def test_an_illegal_action_changes_nothing(action):
    aec, gym, strict = (
        aec_env(skirmish("force")),
        gym_env(skirmish("force")),
        gym_env(skirmish("force"), strict=True),
    )
    for env in (aec, strict):
        env.reset(seed=1)
        before = env.battle.events
        with pytest.raises(affray.IllegalAction):
            env.step(action)
        assert env.battle.events == before
    seen, _ = gym.reset(seed=1)
    again, reward, terminated, truncated, info = gym.step(action)
    assert alike(seen, again)
    assert (reward, terminated, truncated, bool(info["illegal"])) == (0, False, False, True)


def test_a_policy_that_ignores_the_mask_cannot_hang_an_episode():
    env = gym_env(skirmish("force"))
    env.reset(seed=1)
    assert [env.step(0)[3] for _ in range(100)] == [False] * 99 + [True]


def test_a_reward_must_be_a_number():
    env = aec_env(skirmish("force"), reward=lambda battle, side, events: None)
    env.reset(seed=1)
    with pytest.raises(ValueError, match="the reward function gave None for red"):
        env.step("fight")


@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_opponent_plays_as_it_would_in_any_battle_of_that_seed(ruleset):
    battle = affray.Battle(skirmish(ruleset), 4)
    battle.run("random")
    env = gym_env(skirmish(ruleset), "blue", opponent="random")
    env.reset(seed=4)
    for event in battle.events:
        if event.type == "chose" and event.who.startswith("b"):
            env.step(event.action)
    assert env.battle.events == battle.events


def test_a_side_that_never_gets_to_choose_still_gets_its_result():
    env = gym_env(scenario("violence", b={"conditions": ["down"]}), "blue")
    seen, _ = env.reset(seed=1)
    [action] = np.flatnonzero(seen["action_mask"])
    assert env.step(action)[1:4] == (-1, True, False)


def test_a_broken_opponent_is_reported_with_the_seed():
    class Broken:
        def choose(self, view, decision, rng):
            return "dance"

    with pytest.raises(affray.AgentError, match="Broken, choosing for a at decision 0 of seed 77"):
        gym_env(skirmish("force"), "blue", opponent=Broken).reset(seed=77)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_replay_gives_back_every_step_of_an_aec_episode(ruleset, tmp_path):
    env = aec_env(skirmish(ruleset), reward=busy)
    turns = list(played(env, 2))
    env.battle.save(tmp_path / "fight.jsonl")
    rebuilt = list(transitions(tmp_path / "fight.jsonl", reward=busy))
    assert len(rebuilt) == sum(turn[5] is not None for turn in turns)
    for number, (observation, mask, action, reward) in enumerate(rebuilt):
        agent, seen, *_, taken = turns[number]
        following = next(turn for turn in turns[number + 1 :] if turn[0] == agent)
        assert alike(seen, {"observation": observation, "action_mask": mask})
        assert (action, reward, rebuilt[number].terminated) == (taken, following[2], following[3])


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_replay_gives_back_every_step_of_a_gym_episode_with_its_notes(ruleset, tmp_path):
    env, rng = gym_env(skirmish(ruleset), "blue", opponent="brawler", reward=busy), random.Random(1)
    steps, (seen, _), over = [], env.reset(seed=3), False
    while not over:
        action, before = pick(rng, env.options()), seen
        seen, reward, over, _, _ = env.step((action, f"step {len(steps)}"))
        steps.append((before, action, reward, over))
    env.battle.save(tmp_path / "fight.jsonl")
    rebuilt = transitions(tmp_path / "fight.jsonl", "blue", reward=busy)
    for number, ((seen, *rest), each) in enumerate(zip(steps, rebuilt, strict=True)):
        assert alike(seen, {"observation": each.observation, "action_mask": each.mask})
        assert [each.action, each.reward, each.terminated, each.note] == [*rest, f"step {number}"]


def test_a_replay_is_rebuilt_across_new_dice_an_edit_and_an_undo(tmp_path):
    battle = affray.Battle(skirmish("force"), 1)
    battle.choose("stance", "taken back")
    battle.undo()
    battle.run("brawler", until="blue")
    battle = battle.fork(seed=9)
    while battle.decision.kind == "intention":
        battle.choose("fight")
    battle.edit("b2", set={"hp": 1})
    winner = battle.run("brawler").winner
    battle.save(tmp_path / "fight.jsonl")
    rebuilt = list(transitions(tmp_path / "fight.jsonl"))
    assert {each.note for each in rebuilt} == {""}
    totals = Counter()
    for each in rebuilt:
        totals[each.chooser] += each.reward
    assert totals == {who: 1 if each["side"] == winner else -1 for who, each in battle.state().items()}
