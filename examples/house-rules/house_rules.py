"""Two house rules, for both games: a roar that shakes the nerve, and a knack for preying on the shaken."""

from collections.abc import Callable

from affray.house import Combatant, Event, Scene, Trait

bellow = Trait("bellow")
bully = Trait("bully")


class Bellowed(Event, frozen=True, tag="bellow.bellowed"):
    who: str
    target: str


@bellow.tells(Bellowed)
def tell(event: Bellowed, name: Callable[[str], str]) -> str:
    return f"{name(event.who)} bellows at {name(event.target)}!"


@bellow.action("bellow", feet=15, when=lambda me, target: "shaken" not in target.conditions)
def roar(scene: Scene, me: Combatant, target: Combatant) -> None:
    scene.emit(Bellowed(me.id, target.id))
    friends = sum(other.side == target.side and other.feet_to(target) <= 5 for other in target.others())
    if not scene.check(target, "nerve", "d20", against=12, terms={"friends": 2 * friends}):
        scene.add(target, "shaken")
        scene.push(target, 5)


@bully.attack_bonus
def press(me: Combatant, target: Combatant) -> int:
    return 2 if "shaken" in target.conditions else 0


@bully.after_hit
def floor(scene: Scene, me: Combatant, target: Combatant) -> None:
    if "shaken" in target.conditions:
        scene.remove(target, "shaken")
        scene.knock_prone(target)
        if scene.ruleset == "force":
            scene.damage(target, "1d4")
        else:
            scene.injury_check(target, lethality=-4)
