#include "common.h"

int main(void) {
  read_input();
  expect(open(answer_path, O_RDONLY) < 0 && errno == ENOENT);
  expect(open(host_path, O_RDONLY) < 0);
  expect(open("/test/answer", O_RDONLY) < 0 && open("/etc/passwd", O_RDONLY) < 0);
  expect(access("/../vault", F_OK) < 0 && access("/proc/1", F_OK) < 0);
  // The three standard streams, and the folder being listed.
  expect(count_entries("/proc/self/fd", 0) == 4);
  puts("ok");
}
