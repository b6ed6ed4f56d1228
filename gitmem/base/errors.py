"""The one error that users see."""


class GitmemError(Exception):
    """The job could not be done. The message is one line: the cause, then the next step."""


class OutsideError(GitmemError):
    """A path does not lead to a place inside the repository or store that it must stay in."""
