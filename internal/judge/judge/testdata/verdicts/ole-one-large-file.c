#include "common.h"

int main(void) {
  static char block[1 << 16];
  for (int file = creat("large", 0600); write(file, block, sizeof block) > 0;) {}
  puts("ok");
}
