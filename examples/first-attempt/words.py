def count(text):
    words = text.split()
    return {word: words.count(word) for word in words}


def commonest(text, n):
    counts = count(text)
    return sorted(counts, key=counts.get, reverse=True)[:n]
