#include "common.h"

int main(void) {
  for (int megabytes = 0; megabytes < 1024; megabytes++) {
    volatile char *block = malloc(1 << 20);
    for (int i = 0; i < 1 << 20; i += 4096) block[i] = 1;
  }
  puts("ok");
}
