package bench

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"
)

const (
	junitJars   = "/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar"
	junitTests  = 20
	shopProgram = "public class Shop { static int serial = %d; static int price(int count) { return 2 * count; } }"
)

func shopTests() string {
	var tests strings.Builder
	for i := range junitTests {
		fmt.Fprintf(&tests, "@org.junit.Test public void price%d() { org.junit.Assert.assertEquals(%d, Shop.price(%[1]d)); }\n", i, 2*i)
	}
	return "public class ShopTest {\n" + tests.String() + "}"
}

// measureSuite has a class hand in a JUnit assignment at once, to one slot.
func (r *run) measureSuite() {
	s, students := r.newJudgedClass(r.sized(120), 1)
	defer s.stop()
	if _, err := os.Stat(strings.Split(junitJars, ":")[0]); err != nil || !s.offers("java") {
		r.unmeasured("suite", "this host cannot judge, or lacks Java or Debian's junit4")
		return
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	must(io.WriteString(must(archive.Create("ShopTest.java")), shopTests()))
	must(io.WriteString(must(archive.Create("solution/Shop.java")), fmt.Sprintf(shopProgram, 0)))
	check(archive.Close())
	s.post(homeworkPath+"/tasks", object{"problem": s.post("/problems/import", &packed).Problems[0].Slug, "label": "B"})

	handIn := func(i int) int64 {
		return students[i].post(
			homeworkPath+"/submissions",
			object{"task": "B", "source": fmt.Sprintf(shopProgram, time.Now().UnixNano()%1e9)},
		).ID
	}
	// The first also waits for the list of tests, and for the caches.
	s.awaitPass(handIn(0))
	r.save("ShopTest.java", shopTests())
	bare := func() float64 {
		r.save("Shop.java", fmt.Sprintf(shopProgram, 0))
		return milliseconds(timed(func() {
			r.bare("javac", "-cp", junitJars, "Shop.java", "ShopTest.java")
			r.bare("java", "-cp", junitJars+":.", "org.junit.runner.JUnitCore", "ShopTest")
		}))
	}
	baselines, ids := []float64{bare(), bare(), bare()}, make([]int64, len(students))
	took := timed(func() {
		spread(len(students), len(students), func(i int) { ids[i] = handIn(i) })
		for _, id := range ids {
			s.awaitPass(id)
		}
	})
	row := Row{Name: "suite", What: fmt.Sprintf("A JUnit verdict, as %d students hand in at once", len(students)), Unit: "ms"}
	baseline := quantile(append(baselines, bare(), bare(), bare()), 0.5)
	row = row.of([]float64{milliseconds(took) / float64(len(students))}, []float64{baseline})
	r.report(row.atMost(1.2).noting("all had their full marks after %.0f s", took.Seconds()))
}

// awaitPass fails unless a submission passes every test. Any of the class's may be the last to be judged.
func (s *server) awaitPass(id int64) {
	type judged struct {
		Verdict string
		Tests   []struct{}
	}
	for deadline := time.Now().Add(20 * patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		switch got := call[judged](s.caller, http.MethodGet, fmt.Sprint("/submissions/", id), nil); {
		case got.Verdict == "AC" && len(got.Tests) == junitTests:
			return
		case got.Verdict != "":
			check(fmt.Errorf("a right hand-in got %s on %d tests", got.Verdict, len(got.Tests)))
		}
	}
	check(fmt.Errorf("submission %d was never judged", id))
}
