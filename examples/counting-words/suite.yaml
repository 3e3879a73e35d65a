title: Counting words
