"""How a user wants a translation delivered."""

import msgspec


class Delivery(msgspec.Struct, frozen=True, omit_defaults=True):
    format: str = ""  # If it is not the source's own.
    bilingual: bool = False
    retime: bool = False
    own_norms: str = ""  # Names the user's changes to the norms, if there are any.
