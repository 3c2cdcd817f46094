"""Every type of event that the log keeps: those that no other is derived from."""

from subtroupe.events import room, stored

KINDS: tuple[type[stored.Event], ...] = tuple(
    kind
    for module in (stored, room)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, stored.Event)
    if kind.__module__ == module.__name__ and not kind.__subclasses__()
)
