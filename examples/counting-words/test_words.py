import unittest

from words import commonest, count


class Count(unittest.TestCase):
    def test_repeated_words(self):
        self.assertEqual(count("one fish two fish"), {"one": 1, "fish": 2, "two": 1})

    def test_case_and_punctuation(self):
        self.assertEqual(count("Stop! Don't stop."), {"stop": 2, "don't": 1})

    def test_no_words(self):
        self.assertEqual(count(""), {})


class Commonest(unittest.TestCase):
    def test_most_frequent_first(self):
        self.assertEqual(commonest("b a b c b a", 2), ["b", "a"])

    def test_ties_are_alphabetical(self):
        self.assertEqual(commonest("pear fig apple", 2), ["apple", "fig"])
