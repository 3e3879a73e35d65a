import heapq

n, m = map(int, input().split())
lines = [[] for _ in range(n + 1)]
for _ in range(m):
    a, b, price = map(int, input().split())
    lines[a].append((b, price))
    lines[b].append((a, price))

settled = {}
queue = [(0, 0, 1)]
while queue:
    cost, dearest, stop = heapq.heappop(queue)
    if stop not in settled:
        settled[stop] = cost - dearest
        for other, price in lines[stop]:
            heapq.heappush(queue, (cost + price, max(dearest, price), other))
print(settled.get(n, -1))
