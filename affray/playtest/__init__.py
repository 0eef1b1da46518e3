"""Many battles of one scenario, and what they add up to."""
