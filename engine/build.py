"""Which build this is."""

from types import FunctionType

from .terms import add_up

COMPILED = not isinstance(add_up, FunctionType)
