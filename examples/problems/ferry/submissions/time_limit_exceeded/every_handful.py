from itertools import combinations

n, fare = map(int, input().split())
worth = [0, *map(int, input().split())]
for count in range(1, n + 1):
    for coins in combinations(range(1, n + 1), count):
        if sum(worth[coin] for coin in coins) == fare:
            print(count)
            print(*coins)
            raise SystemExit
print(-1)
