"""Steps a second of the AEC environment, as a ratio to PettingZoo's connect_four_v3 in the same run.

uv run --group bench python benchmarks/environments.py [SCENARIO...]
"""

import random
import sys
import time

import numpy as np
from pettingzoo.classic import connect_four_v3

import affray
from affray.scenarios.bestiary import bundled

SECONDS = 0.1
REPEATS = 15


def rate(env):
    """The loop of PettingZoo's performance_benchmark, in CPU time. Only steps with an action count."""
    rng, steps, start = random.Random(1), 0, time.process_time()
    while time.process_time() - start < SECONDS:
        env.reset(seed=rng.randrange(1 << 30))
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            over = terminated or truncated
            env.step(None if over else rng.choice(np.flatnonzero(observation["action_mask"]).tolist()))
            steps += not over
    return steps / (time.process_time() - start)


def main():
    peer, ratios = connect_four_v3.env(), []
    print(f"{'scenario':<22}{'steps/s':>9}{'connect four':>14}{'ratio':>7}")
    for name in sys.argv[1:] or bundled():
        env = affray.envs.aec_env(name)
        # Turn about, so that a busy machine slows both alike.
        ours, theirs = np.median([(rate(env), rate(peer)) for _ in range(REPEATS)], axis=0)
        ratios.append(ours / theirs)
        print(f"{name:<22}{ours:>9,.0f}{theirs:>14,.0f}{ours / theirs:>7.2f}")
    print(f"\nmedian ratio {np.median(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}")
    return int(np.median(ratios) < 1)


if __name__ == "__main__":
    sys.exit(main())
