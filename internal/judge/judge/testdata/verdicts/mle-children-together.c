#include "common.h"

int main(void) {
  for (int child = 0; child < 4; child++) {
    if (fork() == 0) {
      volatile char *block = malloc(24 << 20);
      for (int i = 0; i < 24 << 20; i += 4096) block[i] = 1;
      break;
    }
  }
  sleep(600);
}
