//go:build linux

package judge

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"podium/internal/judge/workdir"
	"podium/internal/model/spec"
)

// reportRatio alternates the two, and reports the medians of their times and of the ratio.
func reportRatio(b *testing.B, units int, judged, bare func()) {
	timed := func(run func()) float64 {
		started := time.Now()
		run()
		return time.Since(started).Seconds() * 1000 / float64(units)
	}
	judged()
	bare()
	samples := map[string][]float64{}
	for b.Loop() {
		ours, theirs := timed(judged), timed(bare)
		for unit, value := range map[string]float64{"judged-ms": ours, "bare-ms": theirs, "ratio": ours / theirs} {
			samples[unit] = append(samples[unit], value)
		}
	}
	b.ReportMetric(0, "ns/op")
	for unit, values := range samples {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
}

func (f *fixture) distinctTests(count int) spec.Revision {
	var pairs []string
	for i := range count {
		pairs = append(pairs, fmt.Sprint(i), "ok\n")
	}
	problem := f.problem(pairs...)
	problem.Limits.MemoryKB = 256 << 10
	return problem
}

// BenchmarkOneTest sets a sandboxed and checked test of a trivial static program against a bare
// fork, exec and wait.
func BenchmarkOneTest(b *testing.B) {
	const tests = 200
	f, program := open(b), filepath.Join(staticPrograms(b), "ac-plain")
	content, err := os.ReadFile(program)
	check(b, err)
	work := submit(f.distinctTests(tests), "binary", string(content))
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	check(b, err)
	defer null.Close()
	reportRatio(b, tests, func() { f.expect(b, spec.Accepted, work) }, func() {
		for range tests {
			pid, err := syscall.ForkExec(program, []string{program}, &syscall.ProcAttr{Files: []uintptr{null.Fd(), null.Fd(), null.Fd()}})
			check(b, err)
			_, err = syscall.Wait4(pid, nil, 0, nil)
			check(b, err)
		}
	})
}

// BenchmarkSubmission sets a new source judged on 20 tests against a plain compile and 20 bare runs.
func BenchmarkSubmission(b *testing.B) {
	const tests = 20
	for _, c := range []struct {
		language, file, source string
		compile, run           []string
	}{
		{"cpp", "main.cpp", `#include <bits/stdc++.h>
int main() { std::vector<int> v(1, %d); std::cin >> v[0]; std::sort(v.begin(), v.end()); std::cout << "ok\n"; }`,
			[]string{"g++", "-O2", "main.cpp"}, []string{"./a.out"}},
		{"java", "Main.java", `public class Main { static int n = %d; public static void main(String[] a) { System.out.println("ok"); } }`,
			[]string{"javac", "Main.java"}, []string{"java", "Main"}},
	} {
		b.Run(c.language, func(b *testing.B) {
			f, dir, serial := open(b), b.TempDir(), 0
			f.need(b, c.language)
			problem := f.distinctTests(tests)
			source := func() string { serial++; return fmt.Sprintf(c.source, serial) }
			run := func(args []string) {
				command := exec.Command(args[0], args[1:]...)
				command.Dir = dir
				check(b, command.Run())
			}
			reportRatio(b, 1, func() { f.expect(b, spec.Accepted, submit(problem, c.language, source())) }, func() {
				check(b, workdir.WriteFiles(dir, files(c.file, source())))
				run(c.compile)
				for range tests {
					run(c.run)
				}
			})
		})
	}
}

func BenchmarkOpen(b *testing.B) {
	for b.Loop() {
		check(b, open(b).Close())
	}
}
