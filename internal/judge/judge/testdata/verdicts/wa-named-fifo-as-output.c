#include "common.h"

int main(void) { expect(mkfifo("task.out", 0666) == 0); }
