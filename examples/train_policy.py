"""Train a small masked policy against `random`, with NumPy alone.

pip install ".[rl]"
python examples/train_policy.py [EPISODES]
"""

import os
import sys

# The matrices are small, and more threads would only wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

import affray
from affray.envs import Limits, gym_env

HIDDEN, BATCH, RATE, DISCOUNT = 32, 16, 0.01, 0.97

FIGHTER = {"level": 2, "hp": 10, "str": 1, "hr_slots": 2, "weapon": "sword", "count": 2}
SCENARIO = affray.load(
    {
        "ruleset": "force",
        "map": "\n".join(["........"] * 6),
        "combatants": [
            {"id": "red", "side": "red", "at": [1, 2], **FIGHTER},
            {"id": "blue", "side": "blue", "at": [6, 2], **FIGHTER},
        ],
    }
)


def reward(battle, side, events):
    """The result, and a little for every wound dealt, so that there is something to learn from early."""
    hurt = [event for event in events if event.type == "damaged"]
    dealt = sum(event.lost * (-1 if event.who.startswith(side) else 1) for event in hurt)
    return affray.envs.result(battle, side, events) + dealt / 20


class Policy:
    """One hidden layer, and a softmax over the legal actions. It learns by REINFORCE, with Adam."""

    def __init__(self, inputs, actions, rng):
        self.rng = rng
        self.weights = [
            rng.normal(0, inputs**-0.5, (inputs, HIDDEN)),
            np.zeros((HIDDEN, actions)),
            np.zeros(actions),
        ]
        self.moments = [[np.zeros_like(each), np.zeros_like(each)] for each in self.weights]

    def chances(self, observations, masks):
        hidden = np.tanh(observations @ self.weights[0])
        scores = np.where(masks, hidden @ self.weights[1] + self.weights[2], -np.inf)
        odds = np.exp(scores - scores.max(-1, keepdims=True))
        return odds / odds.sum(-1, keepdims=True), hidden

    def act(self, observation, mask):
        chances, _ = self.chances(observation, mask)
        return self.rng.choice(len(chances), p=chances)

    def learn(self, observations, masks, actions, returns):
        chances, hidden = self.chances(observations, masks)
        push = -chances
        push[np.arange(len(actions)), actions] += 1
        push *= (returns - returns.mean())[:, None] / (returns.std() + 1e-8) / len(actions)
        back = push @ self.weights[1].T * (1 - hidden**2)
        slopes = [observations.T @ back, hidden.T @ push, push.sum(0)]
        for weight, (mean, square), slope in zip(self.weights, self.moments, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            weight += RATE * mean / (np.sqrt(square) + 1e-4)


def episode(env, policy, seed):
    """Each step as (observation, mask, action, discounted return), and the winner."""
    seen, _ = env.reset(seed=seed)
    steps, over = [], False
    while not over:
        step = [
            seen["observation"],
            seen["action_mask"],
            policy.act(seen["observation"], seen["action_mask"]),
        ]
        seen, earned, terminated, truncated, info = env.step(step[2])
        steps.append([*step, earned])
        over = terminated or truncated
    for step, later in zip(steps[-2::-1], steps[::-1], strict=False):
        step[3] += DISCOUNT * later[3]
    return steps, info["winner"]


def report(when, env, policy, battles):
    """On seeds that training never uses."""
    winners = [episode(env, policy, 10**9 + number)[1] for number in range(battles)]
    wins, losses = winners.count("red"), winners.count("blue")
    print(f"{when}: {wins} wins, {losses} losses and {battles - wins - losses} undecided against random")


def main(episodes=1600):
    env = gym_env(SCENARIO, "red", opponent="random", limits=Limits.fitting(SCENARIO), reward=reward)
    policy = Policy(env.layout.size, env.layout.action_count, np.random.default_rng(1))
    trials = max(1, episodes // 8)
    report("Untrained", env, policy, trials)
    for start in range(0, episodes, BATCH):
        steps = [step for seed in range(start, start + BATCH) for step in episode(env, policy, seed)[0]]
        policy.learn(*map(np.array, zip(*steps, strict=True)))
    report(f"After {episodes:,} episodes", env, policy, trials)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
