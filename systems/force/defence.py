"""AC, FD and Resist as they stand, each as labelled terms."""

from affray.engine.events import Terms, add_up

from . import hooks, marks
from .components import Field, Fighter
from .posture import in_hold, partners, pinned

AC, FD, GUARD, NO_DEX = "ac", "fd", "ac and fd", "no dex"
"""The stats that a mark can change."""


def ac(t: Field, attacker: Fighter, target: Fighter, shove: bool = False) -> Terms:
    ratings = target.ratings
    terms: Terms = (("AC", ratings.ac),)
    if ratings.armor_ac and not shove:
        terms += (("hide", ratings.armor_ac),)
    if not (target.marks.marks or target.status.conditions or target.grapple.holds):
        return terms
    dex = target.sheet.block.dex
    if dex > 0 and (pinned(target) or any(mark.stat == NO_DEX for mark in target.marks.marks)):
        terms += (("no DEX", -dex),)
    if in_hold(target) and not partners(attacker, target):
        terms += (("in a hold", t.rules.conditions.hold_ac),)
    return terms + marks.terms(target, AC, GUARD)


def fd(t: Field, unit: Fighter) -> Terms:
    return (("FD", unit.ratings.fd), *hooks.FD.terms(t, unit, None), *marks.terms(unit, FD, GUARD))


def resist(t: Field, unit: Fighter) -> Terms:
    """Before its floor, which `floored` adds once every modifier is in."""
    shifts = marks.terms(unit, FD, GUARD) if t.rules.fd_shifts_resist else ()
    return (("Resist", unit.ratings.resist), *hooks.RESIST.terms(t, unit, None), *shifts)


def floored(t: Field, terms: Terms) -> Terms:
    short = t.rules.ratings.least_resist - add_up(terms)
    return (*terms, ("minimum", short)) if short > 0 else terms
