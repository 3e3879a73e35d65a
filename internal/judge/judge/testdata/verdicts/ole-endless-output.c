#include "common.h"

int main(void) { for (;;) puts("ok"); }
