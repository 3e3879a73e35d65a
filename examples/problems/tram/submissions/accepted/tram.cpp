#include <iostream>
#include <queue>
#include <vector>

int main() {
    int n, m;
    std::cin >> n >> m;
    // Stop s + n is stop s with the voucher spent.
    std::vector<std::vector<std::pair<int, int>>> rides(2 * n + 1);
    while (m--) {
        int a, b, price;
        std::cin >> a >> b >> price;
        for (int way = 0; way < 2; way++, std::swap(a, b)) {
            rides[a].push_back({b, price});
            rides[a].push_back({b + n, 0});
            rides[a + n].push_back({b + n, price});
        }
    }
    std::vector<long long> least(2 * n + 1, -1);
    std::priority_queue<std::pair<long long, int>> queue;
    queue.push({0, 1});
    while (!queue.empty()) {
        auto [balance, stop] = queue.top();
        queue.pop();
        if (least[stop] >= 0) continue;
        least[stop] = -balance;
        for (auto [other, price] : rides[stop]) queue.push({balance - price, other});
    }
    std::cout << least[2 * n] << '\n';
}
