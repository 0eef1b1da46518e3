"""Agents for `force`."""
