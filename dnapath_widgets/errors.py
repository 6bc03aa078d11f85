"""The error that users can act on."""


class InputError(ValueError):
    """Something is wrong with the data, a file or an option.

    The message names the cause and the remedy, and is fit to show as it is.
    """
