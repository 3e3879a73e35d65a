#include "common.h"

int main(void) { puts("ok"); fflush(stdout); abort(); }
