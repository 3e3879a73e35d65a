#include "common.h"

int main(void) {
  for (int i = 0; i < 4; i++) {
    if (fork() == 0) for (volatile unsigned j = 0;; j++) {}
  }
  wait(NULL);
}
