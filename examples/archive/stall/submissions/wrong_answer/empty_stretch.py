input()
best = ending_here = 0
for profit in map(int, input().split()):
    ending_here = max(ending_here + profit, 0)
    best = max(best, ending_here)
print(best)
