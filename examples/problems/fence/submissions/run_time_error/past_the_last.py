import math

n = int(input())
posts = [tuple(map(int, input().split())) for _ in range(n)]
print(sum(math.dist(posts[i], posts[i + 1]) for i in range(n)))
