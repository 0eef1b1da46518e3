"""How fast a page of 100 combatants opens and scrubs, beside a page of 10 and an empty one.

    uv run python benchmarks/viewer.py

It needs `chromium` on PATH. It exits 1 if scrubbing costs more than `MOST` times as much on the large page.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

import affray
from affray.viewer import page

RUNS, FRAMES = 5, 120
MOST = 5

# One move of the slider a frame, to and fro across the whole battle, as a fast drag makes them.
SCRUB = """async (frames) => {
    const slider = document.getElementById("slider"), gaps = [];
    let then = await new Promise(requestAnimationFrame);
    for (let frame = 0; frame < frames; frame++) {
        slider.value = slider.max * (1 - Math.abs(1 - (2 * frame) / frames));
        slider.dispatchEvent(new Event("input"));
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - then);
        then = now;
    }
    return gaps;
}"""
PAINTED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def fight(combatants: int, folder: Path) -> tuple[Path, int]:
    line = {"count": combatants // 2, "hp": 20, "hr": 2, "weapon": "sword", "agent": "brawler"}
    sides = [
        {"id": "guard", "side": "town", "at": [8, 12], **line},
        {"id": "raider", "side": "raiders", "at": [27, 12], **line},
    ]
    rows = [
        "".join("#o~^"[x % 4] if (7 * x + 11 * y) % 53 == 0 else "." for x in range(36)) for y in range(24)
    ]
    battle = affray.Battle(affray.load({"ruleset": "force", "map": "\n".join(rows), "combatants": sides}), 1)
    battle.run()
    battle.save(folder / "fight.jsonl")
    path = folder / f"{combatants}.html"
    path.write_text(page(affray.Replay.open(folder / "fight.jsonl")), "utf-8")
    return path, len(battle.events)


def cpu_by_process(browser: Browser) -> dict[int, float]:
    """Unlike the time on the clock, this holds up on a busy machine."""
    found = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    return {each["id"]: each["cpuTime"] for each in found["processInfo"]}


def main() -> int:
    costs = {}
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        (folder / "empty.html").write_text("<title>Empty</title>")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(f"Chromium {browser.version}, 1280 × 760; medians of {RUNS} openings, and {FRAMES} frames")
        for count in (0, 10, 100):
            path, events = fight(count, folder) if count else (folder / "empty.html", 0)
            openings, efforts = [], []
            for _ in range(RUNS):
                for old in browser.contexts:
                    old.close()
                tab = browser.new_page(viewport={"width": 1280, "height": 760})
                before, start = cpu_by_process(browser), time.perf_counter()
                tab.goto(path.as_uri())
                tab.evaluate(PAINTED)
                openings.append(time.perf_counter() - start)
                efforts.append(sum(cpu - before.get(pid, 0) for pid, cpu in cpu_by_process(browser).items()))
            print(f"\n{count} combatants, {events:,} events, {path.stat().st_size / 1e6:.2f} MB")
            print(
                f"  opens in {median(openings):.2f} s, for {median(efforts):.2f} s of the whole browser's CPU"
            )
            if not count:
                continue
            meter = tab.context.new_cdp_session(tab)
            meter.send("Performance.enable", {"timeDomain": "threadTicks"})
            gaps = sorted(tab.evaluate(SCRUB, FRAMES))
            metrics = {
                each["name"]: each["value"] for each in meter.send("Performance.getMetrics")["metrics"]
            }
            costs[count] = 1000 * metrics["TaskDuration"] / FRAMES
            print(f"  scrubbing costs the page's thread {costs[count]:.1f} ms of CPU a frame")
            usual, slow = gaps[FRAMES // 2], gaps[FRAMES * 95 // 100]
            print(f"  frames come {usual:.0f} ms apart; 95% within {slow:.0f} ms")
    ratio = costs[100] / costs[10]
    print(f"\nTen times the combatants cost {ratio:.1f} times as much to scrub (at most {MOST})")
    return int(ratio > MOST)


if __name__ == "__main__":
    sys.exit(main())
