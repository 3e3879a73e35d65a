#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    std::vector<double> x(n), y(n);
    for (int i = 0; i < n; i++)
        if (std::scanf("%lf %lf", &x[i], &y[i]) != 2) return 1;
    double wire = 0;
    for (int i = 0; i < n; i++) wire += std::hypot(x[i] - x[(i + 1) % n], y[i] - y[(i + 1) % n]);
    std::printf("%.7f\n", wire);
}
