n, m = map(int, input().split())
rides = [tuple(map(int, input().split())) for _ in range(m)]
far = float("inf")
full, free = [far] * n, [far] * n
full[1] = 0
for _ in range(n):
    for a, b, price in rides + [(b, a, price) for a, b, price in rides]:
        full[b] = min(full[b], full[a] + price)
        free[b] = min(free[b], free[a] + price, full[a])
print(free[n] if free[n] < far else -1)
