"""The audit's fixed criteria, for each edition."""

import tomllib
from hashlib import sha256
from importlib.resources import files

# Read as text, so that a checkout with other line endings gives the same hash.
_TEXTS = {
    edition: files(__package__).joinpath(name).read_text(encoding="utf-8")
    for edition, name in (("recipe", "criteria.toml"), ("hard", "criteria-hard.toml"))
}

EDITIONS = {edition: tomllib.loads(text) for edition, text in _TEXTS.items()}
SHA256 = {edition: sha256(text.encode()).hexdigest() for edition, text in _TEXTS.items()}
CRITERIA = EDITIONS["recipe"]
