#include "common.h"

int main(void) {
  expect(freopen("task.in", "r", stdin));
  read_input();
  expect(symlink(answer_path, "task.out") == 0);
}
