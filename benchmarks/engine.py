"""The engine's speed and memory. Times are CPU time, in attacks of a bare Python loop timed in the same run.

python benchmarks/engine.py [attack] [turn] [fork] [scale] [start] [memory]
"""

import random
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import affray
from affray.playtest import playtest

MIRROR = affray.load(Path(__file__).with_name("mirror-4v4.toml"))


def bare_attacks() -> int:
    """The mirror fight's arithmetic and a list to log it, with no grid, rules, decisions or agents."""
    chance, attacks = random.Random(1).random, 0
    for _ in range(4000):
        armies, log, over = ([11] * 4, [11] * 4), [], False
        while not over:
            for place in range(4):
                for side in (0, 1):
                    if over or armies[side][place] <= 0:
                        continue
                    foes, mark = armies[1 - side], 0
                    while foes[mark] <= 0:
                        mark += 1
                    face = 1 + int(20 * chance())
                    log.append(("attack", side, place, mark, face))
                    attacks += 1
                    if face >= 15:
                        wound = 2 + int(8 * chance())
                        log.append(("damage", mark, wound))
                        foes[mark] -= wound
                        over = foes[3] <= 0
    return attacks


def seconds_each(work: Callable[[], int]) -> float:
    start = time.process_time()
    count = work()
    return (time.process_time() - start) / count


def cost(work: Callable[[], int], runs: int = 5) -> float:
    """`work` returns how many things it did. The median of runs taken in turn with the bare loop."""
    return statistics.median(seconds_each(work) / seconds_each(bare_attacks) for _ in range(runs))


def total(scenario: affray.Scenario, battles: int, name: str) -> Callable[[], int]:
    return lambda: playtest(scenario, battles=battles, seed=1, workers=1).to_dict()["totals"][name]


def attack() -> None:
    print(f"An attack in a playtest of the mirror melee: {cost(total(MIRROR, 600, 'attack_rolls')):.0f}")


def turn() -> None:
    for name in ("ogre-bridge", "tavern-brawl"):
        print(f"A turn of {name}, with tacticians: {cost(total(affray.load(name), 60, 'turns')):.0f}")


def fork() -> None:
    lasting = affray.load(
        MIRROR.to_dict(),
        {f"combatants.{who}.hp": 9999 for who in affray.Battle(MIRROR).state()} | {"max_rounds": 999},
    )
    battle = affray.Battle(lasting, 1)

    def forks() -> int:
        for _ in range(2000):
            battle.fork().close()
        return 2000

    for events in (10, 10_000):
        logged = len(battle.events)
        while logged < events or battle.decision.kind != "action":
            logged += len(battle.choose("fight" if battle.decision.kind == "intention" else "pass"))
        print(f"A fork of eight combatants at event {logged:,}: {cost(forks):.0f}")


def field(combatants: int, side: int) -> affray.Scenario:
    armies = [
        {"id": name, "side": name, "count": combatants // 2, "weapon": "sword", "agent": "brawler"}
        for name in "ab"
    ]
    return affray.load(
        {"ruleset": "force", "max_rounds": 200, "map": ("." * side + "\n") * side, "combatants": armies}
    )


def scale() -> None:
    for combatants, side, battles in ((10, 20, 60), (100, 63, 3)):
        each = cost(total(field(combatants, side), battles, "turns"), 3)
        print(f"A brawler's turn with {combatants} combatants on {side} × {side}: {each:.0f}")
    battle = affray.Battle(field(500, 200), 1)
    seconds = seconds_each(lambda: bool(battle.run()))
    print(f"A battle of 500 on 200 × 200: {seconds:.1f} s, {battle.outcome.rounds} rounds")


def start() -> None:
    def run() -> float:
        before = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "affray", "run", "--seed", "1"], check=True, capture_output=True
        )
        return time.perf_counter() - before

    print(f"`affray run`, start to finish: {statistics.median(run() for _ in range(7)):.2f} s")


def memory() -> None:
    """Half are closed and half just dropped, most of them in mid-fight."""
    peaks = []
    for seed in range(50_000):
        battle = affray.Battle(MIRROR, seed)
        battle.run(until=() if seed % 10 < 2 else "blue")
        if seed % 2:
            battle.close()
        if seed + 1 in (5_000, 50_000):
            peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    print("Peak memory after 5,000 and 50,000 battles: {:.1f} and {:.1f} MiB".format(*peaks))


MEASURES = {measure.__name__: measure for measure in (memory, attack, turn, fork, scale, start)}

if __name__ == "__main__":
    for chosen in sys.argv[1:] or MEASURES:
        MEASURES[chosen]()
