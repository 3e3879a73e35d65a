n, m = map(int, input().split())
lines = [[] for _ in range(n + 1)]
for _ in range(m):
    a, b, price = map(int, input().split())
    lines[a].append((b, price))
    lines[b].append((a, price))


def costs(stop, visited, paid, dearest):
    if stop == n:
        yield paid - dearest
        return
    for other, price in lines[stop]:
        if other not in visited:
            yield from costs(other, visited | {other}, paid + price, max(dearest, price))


print(min(costs(1, {1}, 0, 0), default=-1))
