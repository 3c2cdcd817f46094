import msgspec


class Value(msgspec.Struct, frozen=True, omit_defaults=True):
    """A part of an event. Fields at their default are not stored, so one can be added freely."""
