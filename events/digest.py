"""The one hash that names content everywhere in subtroupe."""

from hashlib import sha256

import msgspec


def digest_bytes(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def digest_text(text: str) -> str:
    return digest_bytes(text.encode())


def digest(*values: object) -> str:
    return digest_bytes(msgspec.json.encode(values))
