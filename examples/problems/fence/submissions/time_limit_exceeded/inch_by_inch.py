n = int(input())
posts = [tuple(map(int, input().split())) for _ in range(n)]
wire = 0.0
for (x1, y1), (x2, y2) in zip(posts, posts[1:] + posts[:1]):
    square = (x2 - x1) ** 2 + (y2 - y1) ** 2
    length = 0.0
    while length * length < square:
        length += 1e-7
    wire += length
print(wire)
