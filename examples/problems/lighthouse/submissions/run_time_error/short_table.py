n = int(input())
ways = [0] * (n + 1)
ways[0], ways[1], ways[2] = 1, 1, 2
for step in range(3, n + 1):
    ways[step] = sum(ways[step - 3 : step]) % 1_000_000_007
print(ways[n])
