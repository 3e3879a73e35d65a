#include "common.h"

// The second test would find what the first one left.
int main(void) {
  expect(count_entries("/proc", 1) == 1);
  expect(count_entries("/tmp", 0) == 1 && count_entries(".", 0) == 0);
  expect(creat("left", 0600) >= 0 && creat("/tmp/left", 0600) >= 0);
  if (fork() == 0) {
    setsid();
    if (fork() == 0) sleep(600);
    return 0;
  }
  wait(NULL);
  puts("ok");
}
