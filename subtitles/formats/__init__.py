"""A module for each file format: it finds the cues, spells new words, and composes a new file."""
