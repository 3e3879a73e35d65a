import heapq

n, m = map(int, input().split())
lines = [[] for _ in range(n + 1)]
for _ in range(m):
    a, b, price = map(int, input().split())
    lines[a].append((b, price))
    lines[b].append((a, price))

settled = {}
queue = [(0, 1, False)]
while queue:
    cost, stop, used = heapq.heappop(queue)
    if (stop, used) in settled:
        continue
    settled[stop, used] = cost
    for other, price in lines[stop]:
        heapq.heappush(queue, (cost + price, other, used))
        if not used:
            heapq.heappush(queue, (cost, other, True))
print(settled.get((n, True), -1))
