"""Entries go into many later requests, so one runaway reply must not make them all dear."""

from subtroupe.actors.guards.junk import tidy

_MAX_TERM_CHARS = 60
_MAX_NOTE_CHARS = 400


def is_term(text: str) -> bool:
    return any(char.isalpha() for char in text) and len(text) <= _MAX_TERM_CHARS


def as_note(text: str) -> str:
    return tidy(text)[:_MAX_NOTE_CHARS]
