#include "common.h"

static int descend(int depth) {
  volatile char frame[1024];
  frame[0] = 1;
  return depth ? descend(depth - 1) + frame[0] : 0;
}

// 16 MB is twice the usual stack.
int main(void) { expect(descend(16000) == 16000); puts("ok"); }
