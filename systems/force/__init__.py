"""The `force` ruleset: Hit Rating, Force Rating and Force Defense on a grid. See docs/force.md."""
