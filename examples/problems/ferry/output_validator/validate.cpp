// Accepts any set of distinct coins that is worth the fare.
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

constexpr int accepted = 42, rejected = 43;

int main(int argc, char** argv) {
    if (argc < 4) return 1;
    std::ifstream input(argv[1]), answer(argv[2]);
    std::ofstream message(std::string(argv[3]) + "judgemessage.txt");
    auto reject = [&](const char* reason) {
        message << reason << '\n';
        return rejected;
    };

    int n, fare, juryCount, count;
    if (!(input >> n >> fare) || !(answer >> juryCount)) return 1;
    std::vector<int> worth(n);
    for (int& coin : worth) input >> coin;

    if (!(std::cin >> count) || count < -1 || count > n) return reject("The number of coins is missing or out of range.");
    std::vector<bool> used(n);
    for (int i = 0; i < count; i++) {
        int coin;
        if (!(std::cin >> coin) || coin < 1 || coin > n) return reject("A coin is missing or out of range.");
        if (used[coin - 1]) return reject("A coin is used twice.");
        used[coin - 1] = true;
        fare -= worth[coin - 1];
    }
    std::string extra;
    if (std::cin >> extra) return reject("There is more output after the answer.");
    if (count == -1) return juryCount == -1 ? accepted : reject("The fare can be paid.");
    return fare == 0 ? accepted : reject("The coins are not worth the fare.");
}
