"""The game backend."""
