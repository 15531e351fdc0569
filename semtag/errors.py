"""Errors whose message is meant for the user: one line that names the cause and the way out."""


class SemtagError(Exception):
    """A mistake that the user can put right."""


class DocumentError(SemtagError):
    """One document cannot be used; the others are not affected."""

    def __init__(self, message: str, reason: str = "invalid") -> None:
        super().__init__(message)
        self.reason = reason  # from a small fixed set, so that metrics can be labelled with it


class ResourceError(SemtagError):
    """A wordnet, encoder or other resource is missing, damaged or out of reach."""


class ModelError(SemtagError):
    """A stored model is missing, damaged, full, or was made in another way."""
