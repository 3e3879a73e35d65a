package bench

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/coder/websocket"
)

const codePath = "/contests/code"

// staticC is a language whose programs cost as little to start as any can.
const staticC = `static:
  name: Static C
  extensions: [.static]
  file: main.static
  highlight: c
  tools: [{name: gcc}]
  version: ["{gcc}", --version]
  compile: ["{gcc}", -O2, -static, -x, c, -o, program, "{sources}"]
  run: ["{dir}/program"]
  self_test: |
    #include <stdio.h>
    int main(void) { int a, b; return scanf("%d %d", &a, &b) != 2 || printf("和 %d\n", a + b) < 0; }
`

// openContest starts a contest whose task N has N tests, to all of which the answer is "ok".
func (s *server) openContest(testCounts ...int) {
	s.post("/contests", object{
		"slug": "code", "title": "Code", "rules": "icpc", "visibility": "public", "feedback": "tests", "submissions_per_minute": 1000,
		"starts_at": time.Now().Add(-time.Minute), "ends_at": time.Now().Add(24 * time.Hour),
	})
	for _, count := range testCounts {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		write := func(name, content string) { must(io.WriteString(must(archive.Create("ok/"+name)), content)) }
		write("problem.yaml", "problem_format_version: 2025-09\nname: OK\nlimits: {time_limit: 10, memory: 256}\n")
		for test := range count {
			write(fmt.Sprintf("data/secret/%d.in", test), fmt.Sprintln(test))
			write(fmt.Sprintf("data/secret/%d.ans", test), "ok\n")
		}
		check(archive.Close())
		s.post(codePath+"/tasks", object{"problem": s.post("/problems/import", &packed).Problems[0].Slug, "label": fmt.Sprint(count)})
	}
}

func (s *server) enter(name string) caller {
	s.post("/users", object{"name": name})
	user := s.as(name)
	user.post(codePath+"/entrants", nil)
	return user
}

func (s *server) offers(language string) bool {
	type offer struct{ ID, Version string }
	offered := call[struct{ Languages []offer }](s.caller, http.MethodGet, "/languages", nil).Languages
	// A site without a worker lists every language, but with no version.
	return slices.ContainsFunc(offered, func(o offer) bool { return o.ID == language && o.Version != "" })
}

func (c caller) submit(tests int, language, source string) int64 {
	return c.post(codePath+"/submissions", object{"task": fmt.Sprint(tests), "language": language, "source": source}).ID
}

// contestant hears of their verdicts over a socket, as a browser does.
type contestant struct {
	caller
	notices *websocket.Conn
}

func (s *server) contestant(name string) contestant {
	user := s.enter(name)
	return contestant{user, user.socket(codePath + "/notices")}
}

// awaitAccept fails unless the next verdict is AC.
func (c contestant) awaitAccept() {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	var message struct{ Type, Verdict string }
	for message.Type != "verdict" {
		_, text, err := c.notices.Read(ctx)
		check(err)
		check(json.Unmarshal(text, &message))
	}
	if message.Verdict != "AC" {
		check(fmt.Errorf("a right program got %s", message.Verdict))
	}
}

// judge returns the milliseconds from sending a program to hearing that it is accepted.
func (c contestant) judge(tests int, language, source string) float64 {
	return milliseconds(timed(func() {
		c.submit(tests, language, source)
		c.awaitAccept()
	}))
}

// bare runs a command outside any sandbox.
func (r *run) bare(words ...string) *os.ProcessState {
	command := exec.CommandContext(r.ctx, words[0], words[1:]...)
	command.Dir = r.scratch
	if err := command.Run(); err != nil {
		check(fmt.Errorf("%s: %w", words[0], err))
	}
	return command.ProcessState
}

func (r *run) save(name, source string) {
	check(os.WriteFile(filepath.Join(r.scratch, name), []byte(source), 0o600))
}

// compileStatic returns the path of a program, built as the language "static" builds it.
func (r *run) compileStatic(name, source string) string {
	r.save(name+".c", source)
	r.bare("gcc", "-O2", "-static", "-o", name, name+".c")
	return filepath.Join(r.scratch, name)
}

// busyProgram computes for about a tenth of a second.
const busyProgram = `#include <stdio.h>
int main(void) {
	volatile unsigned long seed = 1;
	unsigned long x = seed;
	for (long i = 0; i < 40000000; i++) x = (x ^ x >> 7) * 6364136223846793005 + 1;
	seed = x;
	return puts("ok") < 0;
}`

func (r *run) unmeasured(name, why string) {
	r.report(Row{Name: name, What: "Not measured", Note: why})
}
