import re
from collections import Counter


def count(text):
    return dict(Counter(re.findall(r"(?:[^\W\d_]|')+", text.lower())))


def commonest(text, n):
    counts = count(text)
    return sorted(counts, key=lambda word: (-counts[word], word))[:n]
