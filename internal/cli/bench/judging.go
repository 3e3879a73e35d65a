package bench

import (
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
)

const cannotJudge = "this host cannot judge, or lacks the compiler; podium doctor says more"

func (r *run) measureJudging() {
	const manyTests, usualTests, timedTests = 501, 20, 50
	// With a second slot, a submission's tests would run side by side, and their baseline's do not.
	s := r.newServer(1, "")
	defer s.stop()
	if !s.offers("static") {
		r.unmeasured("judging", cannotJudge)
		return
	}
	s.openContest(1, usualTests, manyTests)
	player := s.contestant("player")
	r.measureOneTest(player, manyTests)

	for _, language := range []struct {
		id, title, file, source string
		compile, run            []string
		target                  float64
	}{
		{"cpp", "C++ with bits/stdc++.h", "main.cpp", `#include <bits/stdc++.h>
int main() { std::vector<int> v(1, %d); std::cin >> v[0]; std::sort(v.begin(), v.end()); std::cout << "ok\n"; }`,
			[]string{"g++", "-O2", "main.cpp"}, []string{"./a.out"}, 0.35},
		{"java", "Java", "Main.java", `public class Main { static int n = %d; public static void main(String[] a) { ` +
			`System.out.println("ok"); } }`,
			[]string{"javac", "Main.java"}, []string{"java", "Main"}, 0.8},
	} {
		if !s.offers(language.id) {
			r.unmeasured(language.id, cannotJudge)
			continue
		}
		serial := 0
		source := func() string { serial++; return fmt.Sprintf(language.source, serial) }
		// The first submission in a language builds its cache.
		player.judge(1, language.id, source())
		r.report(r.compare(Row{Name: language.id, What: language.title + " on 20 tests, from submit to verdict", Unit: "ms"}, 7,
			func() float64 { return player.judge(usualTests, language.id, source()) },
			func() float64 {
				r.save(language.file, source())
				return milliseconds(timed(func() {
					r.bare(language.compile...)
					for range usualTests {
						r.bare(language.run...)
					}
				}))
			}).atMost(language.target))
	}
	two := r.newServer(2, "")
	defer two.stop()
	two.openContest(usualTests, r.sized(timedTests))
	r.measureSpread(two.contestant("player"), two.contestant("neighbour"), r.sized(timedTests))
}

func (r *run) measureOneTest(player contestant, many int) {
	const source = "#include <unistd.h>\nint main(void) { return write(1, \"ok\\n\", 3) != 3; }"
	program, null := r.compileStatic("trivial", source), must(os.OpenFile(os.DevNull, os.O_RDWR, 0))
	defer null.Close()
	player.judge(many, "static", source)
	r.report(r.compare(Row{Name: "test", What: "One more test of a trivial program, checking included", Unit: "ms"}, 9,
		func() float64 {
			return (player.judge(many, "static", source) - player.judge(1, "static", source)) / float64(many-1)
		},
		func() float64 {
			return milliseconds(timed(func() {
				for range many {
					must(must(os.StartProcess(program, []string{program}, &os.ProcAttr{Files: []*os.File{null, null, null}})).Wait())
				}
			})) / float64(many)
		}).atMost(4))
}

// beside repeats a disturbance for as long as a step runs.
func beside(disturb, step func()) {
	var done atomic.Bool
	together(func() {
		defer done.Store(true)
		step()
	}, func() {
		for !done.Load() {
			disturb()
		}
	})
}

func (r *run) measureSpread(player, neighbour contestant, runs int) {
	program := r.compileStatic("busy", busyProgram)
	var typical float64
	row := r.compare(
		Row{Name: "spread", What: fmt.Sprintf("Standard deviation of the CPU time of %d runs, the other slot busy", runs), Unit: "ms"}, 5,
		func() float64 {
			var times []float64
			beside(func() { neighbour.judge(20, "static", busyProgram) }, func() {
				id := player.submit(runs, "static", busyProgram)
				player.awaitAccept()
				type test struct {
					TimeMS float64 `json:"time_ms"`
				}
				for _, one := range call[struct{ Tests []test }](player.caller, http.MethodGet, fmt.Sprint("/submissions/", id), nil).Tests {
					times = append(times, one.TimeMS)
				}
			})
			typical = quantile(times, 0.5)
			if len(times) != runs {
				check(fmt.Errorf("%d tests were reported of %d", len(times), runs))
			}
			return deviation(times)
		}, func() float64 {
			var times []float64
			beside(func() { r.bare(program) }, func() {
				for range runs {
					used := r.bare(program)
					// Podium reports whole milliseconds too.
					times = append(times, float64((used.UserTime() + used.SystemTime()).Milliseconds()))
				}
			})
			return deviation(times)
		})
	r.report(row.atMost(1.5).noting("a run takes %.0f ms", typical))
}
