#include "common.h"

// Unchecked, this would make 1,024 of them.
int main(void) {
  for (int i = 0; i < 10; i++) fork();
  for (volatile unsigned i = 0;; i++) {}
}
