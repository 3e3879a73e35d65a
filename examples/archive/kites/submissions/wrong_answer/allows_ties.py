from bisect import bisect_right

input()
lowest_ends = []
for height in map(int, input().split()):
    at = bisect_right(lowest_ends, height)
    lowest_ends[at : at + 1] = [height]
print(len(lowest_ends))
