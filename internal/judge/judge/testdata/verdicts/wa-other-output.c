#include "common.h"

int main(void) { puts("not ok"); }
