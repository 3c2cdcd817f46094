"""The memory keeper's rules for what a model tells it."""
