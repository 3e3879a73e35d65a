#include "common.h"

int main(void) {
  expect(freopen("/dev/stdin", "r", stdin) && freopen("/dev/stdout", "w", stdout));
  read_input();
  puts("ok");
}
