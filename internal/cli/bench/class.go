package bench

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const homeworkPath = "/contests/homework"

// newClass starts a server with a course, whose homework has the written question A.
func (r *run) newClass(size int) (s *server, students []caller) { return r.newJudgedClass(size, 0) }

func (r *run) newJudgedClass(size, slots int) (s *server, students []caller) {
	s = r.newServer(slots, "")
	roster := "username\n"
	for i := range size {
		roster += fmt.Sprintln("student-" + strconv.Itoa(i))
	}
	s.post("/courses", object{"slug": "course", "title": "Course"})
	s.post("/courses/course/roster", strings.NewReader(roster))
	s.post("/courses/course/homework", object{"slug": "homework", "title": "Homework", "due_at": time.Now().Add(time.Hour)})
	s.post(homeworkPath+"/questions", object{"title": "Essay", "label": "A"})
	students = make([]caller, size)
	spread(16, size, func(i int) { students[i] = s.as("student-" + strconv.Itoa(i)) })
	return s, students
}

func (r *run) measureHandIns() {
	s, students := r.newClass(r.sized(120))
	defer func() { s.stop() }()
	scan := make([]byte, 6<<20)
	must(rand.NewChaCha8([32]byte{}).Read(scan))
	for _, form := range []struct {
		name, contentType, before, after string
		content                          []byte
	}{
		{
			"multipart", "multipart/form-data; boundary=b0undary", "--b0undary\r\nContent-Disposition: form-data; name=task\r\n\r\nA\r\n" +
				"--b0undary\r\nContent-Disposition: form-data; name=files; filename=scan.pdf\r\n\r\n", "\r\n--b0undary--", scan,
		},
		{"JSON", "application/json", `{"task":"A","files":[{"name":"scan.pdf","base64":"`, `"}]}`, base64.StdEncoding.AppendEncode(nil, scan)},
	} {
		s.restart()
		took := timed(func() {
			spread(len(students), len(students), func(i int) {
				// The digits make each file a different one.
				body := io.MultiReader(strings.NewReader(fmt.Sprintf("%s%04d", form.before, i)), bytes.NewReader(form.content),
					strings.NewReader(form.after))
				status, _ := caller{s.ctx, s.url, students[i].token}.
					status(http.MethodPost, "/api/v1"+homeworkPath+"/submissions", body, http.Header{"Content-Type": {form.contentType}})
				if status != http.StatusOK {
					check(fmt.Errorf("a hand-in got %d", status))
				}
			})
		})
		row := Row{
			Name: "hand-ins-" + strings.ToLower(form.name), Unit: "MB", Podium: s.megabytes("VmHWM"),
			What: fmt.Sprintf("Peak memory as %d students hand in 6 MiB at once, as %s", len(students), form.name),
		}
		r.report(row.judged("under 300 MB", row.Podium < 300).noting("the last receipt came after %.1f s", took.Seconds()))
	}
	r.measureWaste(s, students[0].token)
}

// measureWaste sends bodies that cost far more to decode than to send.
func (r *run) measureWaste(s *server, student string) {
	var workbook bytes.Buffer
	archive := zip.NewWriter(&workbook)
	must(io.WriteString(must(archive.Create("xl/styles.xml")), "<styleSheet><cellXfs>"+strings.Repeat("<xf/>", 6_000_000)))
	check(archive.Close())
	s.restart()
	before, longest := s.megabytes("VmHWM"), time.Duration(0)
	for _, wasteful := range []struct{ token, path, body string }{
		{student, homeworkPath + "/submissions", `{"task":"A","files":[` + strings.Repeat("{},", 10_000_000) + "{}]}"},
		{s.token, "/courses/course/roster", workbook.String()},
		{s.token, "/problems", `{"kind":"flag","title":"A","flags":[` + strings.Repeat("{},", 2_700_000) + "{}]}"},
	} {
		w := dial(s.url)
		// The server answers before it has all of the body, and then hangs up.
		go fmt.Fprintf(w, "POST /api/v1%s HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s",
			wasteful.path, wasteful.token, len(wasteful.body), wasteful.body)
		longest = max(longest, timed(func() {
			if status := must(w.replies.ReadString('\n')); !strings.Contains(status, " 413 ") {
				check(fmt.Errorf("a wasteful body for %s got %s", wasteful.path, status))
			}
		}))
		w.Close()
	}
	row := Row{Name: "waste", What: "Memory taken by three wasteful bodies", Unit: "MB", Podium: s.megabytes("VmHWM") - before}
	r.report(row.judged("refused within 100 MB", row.Podium <= 100).noting("the slowest refusal took %.0f ms", milliseconds(longest)))
}

func (r *run) measureSimilarity() {
	s, students := r.newClass(r.sized(1200))
	defer s.stop()
	handIn := func(i int) {
		random, words := rand.New(rand.NewPCG(uint64(i), 0)), make([]string, 800)
		for at := range words {
			words[at] = "w" + strconv.Itoa(random.IntN(12))
		}
		students[i].post(homeworkPath+"/submissions", object{"task": "A", "source": strings.Join(words, " ")})
	}
	spread(16, len(students), handIn)
	view := func() float64 {
		return milliseconds(timed(func() { s.discard("/api/v1" + homeworkPath + "/similarity") }))
	}
	first := view()
	row := Row{Name: "similarity", What: fmt.Sprintf("A later view of %d students' similarity, against the first", len(students)), Unit: "ms"}
	row = row.of([]float64{quantile([]float64{view(), view(), view()}, 0.5)}, []float64{first})
	r.report(row.judged("computed once", row.Ratio < 0.5))
}

func (r *run) measureAccounts() {
	s, count := r.newServer(0, ""), r.sized(5000)
	defer s.stop()
	s.openContest()
	list := "username,password\n"
	for i := range count {
		list += fmt.Sprintf("user-%d,a-given-password\n", i)
	}
	const path, few = "/api/v1" + codePath + "/entrants/import", 20
	refusal := timed(func() {
		if status, _ := s.status(http.MethodPost, path, strings.NewReader(list+"no such name,a-given-password"), nil); status != 422 {
			check(fmt.Errorf("a list with a bad row got %d", status))
		}
	})
	inTurn := timed(func() {
		for i := range few {
			s.post("/users", object{"name": fmt.Sprint("alone-", i), "password": "a-given-password"})
		}
	}).Seconds() / few * float64(count)
	row := Row{Name: "accounts", What: fmt.Sprintf("Importing %d accounts with passwords, against making them one by one", count), Unit: "s"}
	row = row.of([]float64{timed(func() { s.fetch(http.MethodPost, path, strings.NewReader(list)) }).Seconds()}, []float64{inTurn})
	r.report(row.judged("on all cores", row.Ratio <= 1.3/float64(runtime.NumCPU())).
		noting("a bad last row was refused after %.1f s", refusal.Seconds()))
}
