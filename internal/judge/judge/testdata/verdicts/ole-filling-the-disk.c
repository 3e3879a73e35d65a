#include "common.h"

int main(void) {
  static char block[1 << 20];
  for (int i = 0; i < 1024; i++) {
    char name[] = "/tmp/XXXXXX";
    if (write(mkstemp(name), block, sizeof block) < 0) break;
  }
  puts("ok");
}
