#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<long long> ways(n + 1);
    ways[0] = 1;
    for (int step = 1; step <= n; step++)
        for (int stride = 1; stride <= 3 && stride <= step; stride++)
            ways[step] = (ways[step] + ways[step - stride]) % 1000000007;
    std::cout << ways[n] << '\n';
}
