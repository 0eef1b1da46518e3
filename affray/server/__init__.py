"""The game backend, over HTTP or stdio. Its public surface is its messages; see docs/server.md."""
