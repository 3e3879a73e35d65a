#include <stdio.h>

int main(void) {
    int n;
    long long a = 0, b = 0, c = 1;
    if (scanf("%d", &n) != 1) return 1;
    while (n--) {
        long long next = (a + b + c) % 1000000007;
        a = b, b = c, c = next;
    }
    printf("%lld\n", c);
    return 0;
}
