"""The errors that users can mend. A command prints their message and exits with 2."""


class InputError(ValueError):
    """Input that cannot be used. The message names the place, the cause and the remedy."""


class NoTreeFitsError(InputError):
    """A valid table that no fault tree explains."""
