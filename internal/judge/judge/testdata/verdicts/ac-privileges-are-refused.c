#include "common.h"

int main(void) {
  expect(getuid() != 0 && chroot("/tmp") < 0);
  expect(unshare(CLONE_NEWUSER) < 0 && errno == EPERM);
  expect(shmget(IPC_PRIVATE, 4096, IPC_CREAT | 0600) < 0 && errno == EPERM);
  expect(socket(AF_VSOCK, SOCK_STREAM, 0) < 0 && errno == EPERM);
  // PID 1 is this box's own helper, which must come to no harm.
  expect(getppid() == 1);
  struct rlimit limit;
  expect(prlimit(1, RLIMIT_NOFILE, NULL, &limit) < 0 && setpriority(PRIO_PROCESS, 1, 5) < 0);
  for (int signal = 1; signal < 32; signal++) kill(1, signal);
  puts("ok");
}
