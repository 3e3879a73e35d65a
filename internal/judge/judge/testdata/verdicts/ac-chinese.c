#include "common.h"

// 中文注释
int main(void) {
  const char *问候 = "你好，世界";
  expect(strlen(问候) == 15);
  fputs(问候, stderr);
  puts("ok");
}
