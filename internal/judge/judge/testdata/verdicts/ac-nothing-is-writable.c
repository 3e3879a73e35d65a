#include "common.h"

int main(void) {
  expect(open("/proc/self/fd/0", O_WRONLY) < 0 && fchmod(0, 0666) < 0);
  expect(creat("/program/new", 0600) < 0 && creat("/new", 0600) < 0 && creat("/dev/new", 0600) < 0);
  puts("ok");
}
