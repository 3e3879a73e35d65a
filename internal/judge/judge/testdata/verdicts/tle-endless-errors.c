#include "common.h"

int main(void) { for (;;) fputs("a line for debugging\n", stderr); }
