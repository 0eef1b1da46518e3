"""Agents for `violence`."""
