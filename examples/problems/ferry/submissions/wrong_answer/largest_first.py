n, fare = map(int, input().split())
coins = []
for number, worth in sorted(enumerate(map(int, input().split()), 1), key=lambda coin: -coin[1]):
    if worth <= fare:
        fare -= worth
        coins.append(number)
if fare == 0:
    print(len(coins))
    print(*coins)
else:
    print(-1)
