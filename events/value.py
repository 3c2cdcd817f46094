import msgspec


# Values form no cycles, and collecting among a long series' would double the time to load it.
class Value(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A part of an event. Fields at their default are not stored, so one can be added freely."""
