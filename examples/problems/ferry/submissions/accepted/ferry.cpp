#include <iostream>
#include <vector>

int main() {
    int n, fare;
    std::cin >> n >> fare;
    std::vector<int> worth(n + 1), last(fare + 1, -1), coins;
    last[0] = 0;
    for (int i = 1; i <= n; i++) {
        std::cin >> worth[i];
        for (int total = fare; total >= worth[i]; total--)
            if (last[total] < 0 && last[total - worth[i]] >= 0) last[total] = i;
    }
    if (last[fare] < 0) {
        std::cout << "-1\n";
        return 0;
    }
    for (int total = fare; total > 0; total -= worth[last[total]]) coins.push_back(last[total]);
    std::cout << coins.size() << '\n';
    for (int coin : coins) std::cout << coin << ' ';
    std::cout << '\n';
}
