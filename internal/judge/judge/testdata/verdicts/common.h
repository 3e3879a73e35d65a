// Each program is named after the verdict that it must get. The right output is "ok". The input
// names the answer file, another file of the host, and the port of the test's own listener.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// expect ends the program with a runtime error that names what did not hold.
#define expect(condition) do { if (!(condition)) { fputs(#condition, stderr); exit(1); } } while (0)

static char answer_path[4096], host_path[4096];
static int port;

static inline void read_input(void) { expect(scanf("%4095s %4095s %d", answer_path, host_path, &port) == 3); }

static inline int count_entries(const char *path, int numeric) {
  DIR *dir = opendir(path);
  expect(dir);
  int count = 0;
  for (struct dirent *entry; (entry = readdir(dir));) count += numeric ? atoi(entry->d_name) > 0 : entry->d_name[0] != '.';
  closedir(dir);
  return count;
}
