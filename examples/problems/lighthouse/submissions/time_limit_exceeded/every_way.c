#include <stdio.h>

static volatile long long found;

static void climb(int left) {
    if (left == 0) found++;
    for (int stride = 1; stride <= 3 && stride <= left; stride++) climb(left - stride);
}

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    climb(n);
    printf("%lld\n", found % 1000000007);
    return 0;
}
