import math

n = int(input())
posts = [tuple(map(int, input().split())) for _ in range(n)]
print(sum(math.dist(posts[i - 1], posts[i]) for i in range(1, n)))
