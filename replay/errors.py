"""What Replay raises and warns of."""


class InputError(ValueError):
    """Bad input. The message names the file, the place in it and the remedy."""


class StudyWarning(UserWarning):
    """Something about a study that would spoil its results."""
