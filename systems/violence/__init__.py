"""The `violence` ruleset: opposed 2d6, and injuries in place of hit points. See docs/violence.md."""
