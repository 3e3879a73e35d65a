#include "common.h"

int main(void) {
  int children = 0;
  for (pid_t child; children < 1000 && (child = vfork()) >= 0; children++) {
    if (child == 0) _exit(0);
  }
  expect(children > 64 && children <= 128 && errno == EAGAIN);
  puts("ok");
}
