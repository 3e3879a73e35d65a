def count(text):
    """Returns how often each word occurs."""


def commonest(text, n):
    """Returns the n most frequent words."""
