"""Faults that the user can mend, each told in one line."""


class InputError(ValueError):
    """A file, model or argument that cannot be used. The message names it and the cause."""


class CallError(InputError):
    """The call itself is wrong, whatever the files hold. The command's exit status is then 2."""
