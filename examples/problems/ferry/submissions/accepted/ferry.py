n, fare = map(int, input().split())
paid_with = {0: []}
for number, worth in enumerate(map(int, input().split()), 1):
    for total, coins in list(paid_with.items()):
        if total + worth <= fare and total + worth not in paid_with:
            paid_with[total + worth] = coins + [number]
if fare in paid_with:
    print(len(paid_with[fare]))
    print(*paid_with[fare])
else:
    print(-1)
