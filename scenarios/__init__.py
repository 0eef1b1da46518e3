"""The scenario format and its loader, the bestiary, and the bundled scenarios."""
