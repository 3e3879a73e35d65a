// Is linked into a program of tests, between it and its main. For Unity it tells the judge of each test, in the lines
// that stream.go defines. For the others it says the secret once main has returned.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int __real_main(int count, char **arguments, char **variables);
__attribute__((weak)) void __real_UnityDefaultTestRun(void (*test)(void), const char *name, int line);
__attribute__((weak)) void __real_UnityConcludeTest(void);
__attribute__((weak)) int UnityEnd(void);
__attribute__((weak)) int __lsan_do_recoverable_leak_check(void);
// Unity's state starts with these, however it is configured.
__attribute__((weak)) extern struct { const char *file, *test; } Unity;

// out is the judge's stream, whatever the tests do with their own. It is -1 in a program that a test has started.
static int out = -1;
static int failures;

static void say(const char *word, const char *name) {
  fflush(stdout);
  dprintf(out, "\n@SECRET@ %s %s\n", word, name);
}

int __wrap_main(int count, char **arguments, char **variables) {
  if (getenv("PODIUM_TESTS")) {
    out = fcntl(1, F_DUPFD_CLOEXEC, 3);
    setvbuf(stdout, NULL, _IOLBF, 0);
    unsetenv("PODIUM_TESTS");
  }
  int status = __real_main(count, arguments, variables);
  fflush(stdout);
  if (!UnityEnd) dprintf(out, "\n@SECRET@");
  return status;
}

static int is_done(const char *name) {
  FILE *done = fopen("/podium/done", "r");
  char line[1024];
  int found = 0;
  while (done && !found && fgets(line, sizeof line, done)) {
    line[strcspn(line, "\n")] = 0;
    found = strcmp(line, name) == 0;
  }
  if (done) fclose(done);
  return found;
}

// UnityEnd is the only way to Unity's counts that does not depend on its configuration. It prints them too.
static void count_results(int *failed, int *ignored) {
  int ends[2];
  char summary[512] = "";
  fflush(stdout);
  int kept = dup(1);
  if (pipe(ends) != 0) _exit(1);
  dup2(ends[1], 1);
  *failed = UnityEnd();
  fflush(stdout);
  dup2(kept, 1);
  close(kept);
  close(ends[1]);
  // Homework often has a read of its own, which the C library's streams do not call.
  FILE *printed = fdopen(ends[0], "r");
  const char *counts = fread(summary, 1, sizeof summary - 1, printed) > 0 ? strstr(summary, "Failures") : NULL;
  fclose(printed);
  if (counts) sscanf(counts, "Failures %d", ignored);
}

static void conclude(const char *name) {
  static int ignored;
  int failed_before = failures, ignored_before = ignored;
  count_results(&failures, &ignored);
  // A failed test has jumped past its own tidying up.
  int failed = failures > failed_before;
  if (!failed && __lsan_do_recoverable_leak_check) failed = __lsan_do_recoverable_leak_check();
  say(failed ? "fail" : ignored > ignored_before ? "skip" : "pass", name);
  // What this test has leaked must not count against the next.
  if (failed && __lsan_do_recoverable_leak_check) _exit(1);
}

void __wrap_UnityDefaultTestRun(void (*test)(void), const char *name, int line) {
  if (is_done(name)) return;
  say("start", name);
  __real_UnityDefaultTestRun(test, name, line);
  conclude(name);
}

// A generated runner has its own loop, and calls only this.
void __wrap_UnityConcludeTest(void) {
  const char *name = Unity.test;
  say("start", name);
  __real_UnityConcludeTest();
  conclude(name);
}
