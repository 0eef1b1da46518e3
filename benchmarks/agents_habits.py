"""What the tactician does in the bundled scenarios, how often it runs out of time, and what its turn costs.

python benchmarks/agents_habits.py [BATTLES]
"""

import sys
import time
from collections import Counter

import affray
from affray.scenarios.bestiary import bundled


def habits(ruleset: str, battles: int) -> None:
    words: Counter[str] = Counter()
    endings: Counter[str] = Counter()
    for scenario in map(affray.load, bundled()):
        for seed in range(battles if scenario.ruleset == ruleset else 0):
            battle = affray.Battle(scenario, seed)
            endings[battle.run("tactician").ending] += 1
            words.update(event.action.split()[0] for event in battle.events if event.type == "chose")
    print(f"{ruleset}: {endings['timeout']} of {endings.total()} battles timed out")
    print(*(f"{word} {times}" for word, times in words.most_common()), sep=", ")


def turn_cost(name: str, battles: int) -> None:
    """The two take turns, so that a busy machine slows both alike."""
    scenario = affray.load(name)
    seconds = {"tactician": 0.0, "brawler": 0.0}
    turns: Counter[str] = Counter()
    for seed in range(battles):
        for agent in seconds:
            start = time.process_time()
            battle = affray.Battle(scenario, seed)
            battle.run(agent)
            seconds[agent] += time.process_time() - start
            turns[agent] += sum(event.type == "turn-began" for event in battle.events)
    ratio = seconds["tactician"] / turns["tactician"] * turns["brawler"] / seconds["brawler"]
    print(f"{name}: a tactician's turn costs {ratio:.1f} times a brawler's")


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 100
    habits("force", count)
    habits("violence", count)
    turn_cost("ogre-bridge", count)
    turn_cost("street-fight", count)
