#include "common.h"

int main(void) {
    expect(freopen("task.in", "r+", stdin) && freopen("task.out", "w", stdout));
    read_input();
    expect(fopen("task.in", "w") != NULL);
    puts("ok");
}
