#include "common.h"

static int descend(int depth) {
  volatile char frame[1024];
  frame[0] = 1;
  return depth ? descend(depth - 1) + frame[0] : 0;
}

int main(void) { return descend(1 << 20); }
