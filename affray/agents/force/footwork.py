"""The move of a turn: whom to go for, from which square, and when to keep away."""

from ...engine.decisions import PASS, Decision
from ...engine.dice import dice
from ...engine.geometry import FEET_PER_SQUARE
from ...engine.grid import COVER
from ...engine.paths import Reach, free_anchors
from ...engine.streams import Rng
from ...systems.force import marks
from ...systems.force.arms import first_arm, missile_arm
from ...systems.force.components import Fighter
from ...systems.force.movement import MOVE, Withdraw
from ...systems.force.posture import STANCE, able, airborne, in_hold, too_high
from .. import goals
from ..ground import (
    Peril,
    crowding,
    enemy_squares,
    farthest,
    footing,
    menaced,
    perils,
    prefer,
    ring,
    toward,
    vantage,
    walk,
)
from ..simple import beside, first_open
from ..weigher import Scored
from . import actions, grips, shoves
from .shoves import PER_POINT
from .stakes import Stakes

_WITHDRAW = Withdraw()
_PATIENCE = 2
"""The rounds for which it will wait for the enemy to come within its charge."""

Plan = tuple[int, int, Fighter]
"""The worth of going for a foe, and the anchors from which to."""


def danger(s: Stakes, unit: Fighter) -> int:
    """The anchors that an enemy could charge in one move."""
    by_speed: dict[int, int] = {}
    for foe in s.t.foes(unit):
        speed = 0 if in_hold(foe) or not able(foe) else MOVE.feet(s.t, foe) // FEET_PER_SQUARE
        by_speed[speed] = by_speed.get(speed, 0) | s.t.grid.footprint(foe.square, foe.body.span)
    zone = 0
    for speed, squares in by_speed.items():
        zone |= menaced(s.t, unit, squares, speed)
    return zone


def _ledges(s: Stakes, unit: Fighter, foe: Fighter, squares: int) -> list[Peril]:
    """The ways in which a Shove from one of these squares could send it into a drop or a hazard."""
    ways = [
        way for way in perils(s.t.grid, foe.square, foe.body.span, unit.body.span) if way.anchors & squares
    ]
    steps = shoves.longest_push(s.t, unit, foe) if ways else 0
    return [way for way in ways if way.steps <= steps]


def _plans(s: Stakes, unit: Fighter, ends: int, foes: list[Fighter]) -> list[Plan]:
    t, grid, span, plans = s.t, s.t.grid, unit.body.span, []
    for foe in foes:
        squares = ring(grid, foe.square, foe.body.span, span) & ends
        if not squares or too_high(t, unit, foe):
            continue
        worth = s.attack(unit, foe) + shoves.spoilt(s, foe) // 4
        if foe.sheet.shots:
            # Standing beside an archer stops its shooting.
            profile = s.profiles[foe.index]
            worth += 0 if t.foes_beside(foe) else s.deed(foe, profile.armed - profile.melee) // 2
        plans.append((worth, squares, foe))
        ways = _ledges(s, unit, foe, squares)
        if ways and (tiers := shoves.shove_tiers(t, unit, foe)):
            swift = worth if "brute-push" in unit.sheet.block.traits else 0
            for way in ways:
                if (push := swift + shoves.shove(s, unit, foe, tiers, way.step)) > worth:
                    plans.append((push, way.anchors & squares, foe))
    return plans


def _place(s: Stakes, unit: Fighter, plan: Plan, rng: Rng) -> str:
    """Of the squares that serve a plan, one that is safe to stand on and open to few other foes."""
    t, (_, squares, target) = s.t, plan
    if squares & (squares - 1):
        cool, clear, well_clear = footing(t.grid, unit.body.span)
        others = crowding(t, unit, [foe for foe in t.foes(unit) if foe is not target])
        squares = prefer(squares, cool, 1 << unit.square, clear, *others, well_clear)
        # The nearer squares leave no enemy behind on the way, and keep it among its friends.
        for layer in MOVE.reach(t, unit).layers if not squares >> unit.square & 1 else ():
            if layer & squares:
                return walk(t, unit, layer & squares, rng)
    return walk(t, unit, squares, rng)


def _chosen(s: Stakes, unit: Fighter, plans: list[Plan], rng: Rng, widely: bool) -> Scored:
    top = max([plan[0] for plan in plans])
    if not widely:
        plans = [rng.choice([plan for plan in plans if plan[0] == top])]
    return [(plan[0], _place(s, unit, plan, rng)) for plan in plans]


def _parting(s: Stakes, unit: Fighter, foes: list[Fighter]) -> int:
    """The price of walking away from these."""
    if airborne(unit):
        return 0
    most = s.t.rules.grid.parting_blows
    ready = [
        foe for foe in foes if able(foe) and not in_hold(foe) and marks.tally(foe, "parting blow") < most
    ]
    return sum([s.blow(foe, unit, first_arm(foe)) for foe in ready])


def _engaged(s: Stakes, unit: Fighter, foes: list[Fighter], allowed: int, rng: Rng, widely: bool) -> Scored:
    """It stays, unless a step to one side is worth a Misstep, or leaving is worth the Parting Blows."""
    t, grid, span, here = s.t, s.t.grid, unit.body.span, 1 << unit.square
    cool = footing(grid, span)[0]
    steps = grid.spread(here, span) & free_anchors(t, unit, grid.ground) & cool & allowed
    for foe in foes:
        steps &= ring(grid, foe.square, foe.body.span, span)
    armed = [foe for foe in foes if able(foe) and not in_hold(foe)]
    flying = airborne(unit)
    burn = 0 if here & cool or flying else s.damage(unit, dice(t.rules.grid.hazard), 0)
    roams = widely or burn or flying or s.prizes or not armed
    near = t.foes(unit)
    if not roams:
        near = [foe for foe in near if ring(grid, foe.square, foe.body.span, span) & (steps | here)]
        if len(near) == len(foes) and not any(_ledges(s, unit, foe, steps) for foe in foes):
            return [(0, PASS)]
    misstep = 0 if flying else sum([s.turn(foe) for foe in armed]) * -t.rules.grid.misstep * PER_POINT // 150
    plans = []
    for worth, squares, foe in _plans(s, unit, steps | here, near):
        if squares & here:
            plans.append((worth - burn, here, foe))
        if squares & steps and (burn or not squares & here):
            plans.append((worth - misstep - 1, squares & steps, foe))
    if roams:
        price = _parting(s, unit, foes) + misstep + 1
        ends = MOVE.reach(t, unit).ends & cool & allowed & ~steps
        plans += [(worth - price, squares, foe) for worth, squares, foe in _plans(s, unit, ends, near)]
    return _chosen(s, unit, plans, rng, widely) if plans else [(0, PASS)]


def _shooting(s: Stakes, unit: Fighter, ends: int, most: int, rng: Rng) -> int:
    """A square to shoot from: out of anyone's charge if it can be, and otherwise as far off as it can be."""
    t, grid, span = s.t, s.t.grid, unit.body.span
    cool, clear, _ = footing(grid, span)
    ends &= ~beside(t, unit, enemy_squares(t, unit)) & cool
    safe = ends & ~danger(s, unit)
    cover = grid.within(grid.masks[COVER], span)
    bands = [band for band in (safe & cover, safe & clear, safe) if band]
    foes = t.foes(unit)
    return vantage(t, unit, bands, foes, most, rng) or vantage(
        t, unit, [prefer(band, clear) for band in farthest(t, unit, ends & ~safe)], foes, most, rng
    )


def _keeping_off(s: Stakes, unit: Fighter, ends: int) -> int:
    """Out of the enemy's charge, or if there is no such place, among its friends."""
    t, span = s.t, unit.body.span
    cool, clear, _ = footing(t.grid, span)
    ends = prefer(ends, cool, clear)
    friends = beside(t, unit, t.ranks[unit.side] ^ t.grid.footprint(unit.square, span))
    return prefer(ends & ~danger(s, unit), 1 << unit.square) or farthest(t, unit, prefer(ends, friends))[0]


def _advance(s: Stakes, unit: Fighter, reach: Reach, ends: int, eager: bool = False) -> int:
    """Toward the enemy, but short of its charge: whoever steps into that is struck first."""
    t, here = s.t, 1 << unit.square
    cool, clear, well_clear = footing(t.grid, unit.body.span)
    ends = ends & cool or ends
    goal = beside(t, unit, goals.quarry(t, unit))
    enemy = enemy_squares(t, unit)
    waits = goals.outlasting(t, unit)
    if waits or not (eager or s.prizes or t.grid.spread(enemy) & t.ranks[unit.side]):
        safe = ends & ~danger(s, unit)
        if waits:
            return prefer(safe or ends, clear, well_clear, here)
        if safe and not _outshot(s):
            found = toward(t, unit, reach, goal, safe)
            if t.clock.round <= _PATIENCE or (here & safe and not found & here):
                return prefer(found, clear, well_clear)
    found = toward(t, unit, reach, goal, ends)
    return prefer(found, clear, well_clear)


def _outshot(s: Stakes) -> bool:
    lead = 0
    for unit in s.t.standing():
        profile = s.profiles[unit.index]
        reach = s.threat(unit) if profile.casts else profile.missile - 1
        lead += reach if unit.side == s.side else -reach
    return lead < 0


def _withdrawal(s: Stakes, unit: Fighter, rng: Rng) -> str:
    t = s.t
    ends = _WITHDRAW.reach(t, unit).ends & ~beside(t, unit, enemy_squares(t, unit))
    return (
        walk(t, unit, _keeping_off(s, unit, ends), rng, "withdraw")
        if ends and not _WITHDRAW.barred(t, unit)
        else PASS
    )


def _retreat(s: Stakes, unit: Fighter, foes: list[Fighter], rng: Rng, top: int, widely: bool) -> Scored:
    """Badly hurt, it leaves its foes to its allies and steps back to catch its breath, if that pays."""
    if (2 if widely else 3) * unit.health.hp > unit.health.max_hp:
        return []
    spared = 0
    for foe in foes:
        others = [s.attack(foe, other) for other in s.t.foes_beside(foe) if other is not unit]
        if not others:
            return []
        spared += s.attack(foe, unit) - max(others)
    gain = spared - max([s.attack(unit, foe) for foe in foes])
    pays = gain > 0 and actions.may_mend(s.t, unit)
    return [(top + (1 if pays else -1), _withdrawal(s, unit, rng))] if pays or widely else []


def _walks(s: Stakes, unit: Fighter, rng: Rng, widely: bool) -> Scored:
    t, here = s.t, 1 << unit.square
    foes = [foe for foe in t.foes_beside(unit) if not too_high(t, unit, foe)]
    profile, bow = s.profiles[unit.index], missile_arm(unit)
    archer = bow and bow.range and profile.missile > profile.melee * 3 // 4 and bow.range[2]
    errand, shy = (
        0,
        STANCE in unit.status.conditions and not foes and 2 * unit.health.hp <= unit.health.max_hp,
    )
    if t.setup.objectives:
        errand, shy = (
            goals.errand(t, unit, MOVE.reach(t, unit), lambda: danger(s, unit)),
            shy or goals.hunted(t, unit),
        )
    if foes and not (archer or shy) and (not errand or errand & here):
        scored = _engaged(s, unit, foes, errand or -1, rng, widely)
        return scored + _retreat(s, unit, foes, rng, max(scored)[0], widely) if not errand else scored
    reach = MOVE.reach(t, unit)
    ends = errand or reach.ends | here
    cool = footing(t.grid, unit.body.span)[0]
    scored = []
    if archer and (square := _shooting(s, unit, ends, archer, rng)):
        if not foes and not widely:
            return [(1, walk(t, unit, square, rng))]
        worth = max(actions.shots(s, unit))[0] * unit.sheet.shots
        scored.append(
            ((worth - _parting(s, unit, foes)) if foes else 2 * worth + 1, walk(t, unit, square, rng))
        )
    if shy and not errand:
        if foes:
            # Foes whom an ally holds in play cannot follow without paying for it.
            covered = all(len(t.foes_beside(foe)) > 1 for foe in foes)
            return [*scored, (0, _withdrawal(s, unit, rng) if covered else PASS)]
        return scored or [(1, walk(t, unit, _keeping_off(s, unit, ends), rng)), (0, PASS)]
    if foes and (not errand or errand & here):
        scored += _engaged(s, unit, foes, errand or -1, rng, widely)
    elif STANCE not in unit.status.conditions and (
        plans := _plans(s, unit, ends & cool or ends, t.foes(unit))
    ):
        scored += _chosen(s, unit, plans, rng, widely)
    if not scored:
        squares = _advance(s, unit, reach, ends)
        if squares & here and t.clock.round > _PATIENCE and ends & ~cool and not goals.outlasting(t, unit):
            # Only the fire is left to go through.
            squares = toward(t, unit, reach, beside(t, unit, goals.quarry(t, unit)), ends)
        scored.append((1, walk(t, unit, squares, rng)))
    if widely and not foes:
        others = (_advance(s, unit, reach, ends, eager=True), _keeping_off(s, unit, ends), here)
        scored += [(0, walk(t, unit, squares, rng)) for squares in others]
    return scored


def _steel_wall(s: Stakes, unit: Fighter) -> bool:
    """Once a battle: when an enemy beside it is likely to get a grip or to push it over the edge."""
    t = s.t
    return any(
        grips.grip_chance(t, foe, unit) >= 500 or _ledges(s, foe, unit, 1 << foe.square)
        for foe in t.foes_beside(unit)
    )


def weigh(s: Stakes, unit: Fighter, decision: Decision, rng: Rng, widely: bool) -> Scored:
    t, verbs = s.t, unit.sheet.moves.verbs
    if decision.topic == "land":
        return [(0, PASS)]
    if "steel-wall" in verbs and decision.refusal("steel-wall") is None and _steel_wall(s, unit):
        return [(1, "steel-wall")]
    if unit.grapple.holds:
        scored = [(grips.lets_go(s, unit), "release"), (1, "stand"), (0, PASS)]
        return [each for each in scored if decision.refusal(each[1]) is None]
    if unit.status.conditions and (action := first_open(decision, "stand", "pick-up")):
        return [(1, action)]
    if unit.ratings.fly >= unit.ratings.speed and "take-off" in verbs and not decision.refusal("take-off"):
        return [(1, "take-off")]
    if MOVE.barred(t, unit) or not enemy_squares(t, unit):
        return [(0, PASS)]
    blasts = actions.breaths(s, unit, rng) if unit.sheet.block.spells else []
    if blasts and max(blasts)[0] > s.deed(unit, s.profiles[unit.index].armed):
        return [(1, PASS)]
    return _walks(s, unit, rng, widely)
