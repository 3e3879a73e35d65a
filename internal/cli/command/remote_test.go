//go:build linux

package command

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

// shell is a user's terminal: a folder, a stored login of its own, and what is typed next.
type shell struct {
	t          *testing.T
	dir, typed string
}

func newShell(t *testing.T, files fstest.MapFS) *shell {
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return &shell{t: t, dir: dir}
}

// expect runs a command line, which must end with a status and print each of the texts.
func (s *shell) expect(status int, line string, texts ...string) string {
	s.t.Helper()
	command := exec.Command(sitetest.Binary(s.t), strings.Fields(line)...)
	command.Dir, command.Env, command.Stdin = s.dir, append(os.Environ(), "XDG_CONFIG_HOME="+s.dir), strings.NewReader(s.typed)
	s.typed = ""
	output, _ := command.CombinedOutput()
	printed := strings.Join(strings.Fields(string(output)), " ")
	for _, text := range append(texts, "") {
		if command.ProcessState.ExitCode() != status || !strings.Contains(printed, text) {
			s.t.Fatalf("podium %s: wanted status %d and %q, got %v and:\n%s", line, status, text, command.ProcessState, output)
		}
	}
	return printed
}

func TestAContestantSignsInSubmitsAndReadsTheBoard(t *testing.T) {
	s := sitetest.Start(t)
	s.StartJudge(1)
	s.Contest("cup", nil, "A", "B")
	s.Admin.Post("/users", sitetest.M{"name": "ada", "password": "correct horse"})
	ada := newShell(t, sitetest.Files(map[string]string{"b.py": sitetest.RightPython, "b_first.py": "print(0)", "main.py": ""}))

	ada.expect(1, "submit b.py --server "+s.URL, "Run podium login")
	ada.typed = "ada\nwrong horse\n"
	ada.expect(1, "login "+s.URL)
	ada.typed = "ada\ncorrect horse\n"
	ada.expect(0, "login "+s.URL+"/contests/cup/board", "as ada")
	stored := filepath.Join(ada.dir, "podium", "login.json")
	text, _ := os.ReadFile(stored)
	if info, err := os.Stat(stored); err != nil || info.Mode().Perm() != 0o600 || strings.Contains(string(text), "horse") {
		t.Fatalf("the login is stored as %s: %v, %v", text, info, err)
	}

	ada.expect(1, "submit b.py", "Enter it at "+s.URL+"/contests/cup")
	s.Admin.Post("/contests/cup/registrations", sitetest.M{"members": []string{"ada"}})
	ada.expect(1, "submit main.py", "--task: A (Sum), B (Sum)")
	ada.expect(0, "submit b_first.py", "in python3 to task B", "WA (Wrong answer)")
	ada.expect(0, "submit b.py --json", `"verdict": "AC"`)
	ada.expect(0, "board", "RANK SOLVED PENALTY A B NAME 1 < 1 ", " . +2/", " ada")
	ada.expect(1, "board cup --view jury")

	ada.expect(0, "logout")
	s.Admin.Get("/users/ada/tokens").Expect("tokens.#", 0)
	ada.expect(0, "board --server "+s.URL, "NAME 1 1 ")
}

func TestAWrittenAnswerIsHandedInWithoutWaitingForItsGrade(t *testing.T) {
	c := sitetest.Start(t).Class("c", "ada")
	c.Homework("h", nil)
	c.Teacher.Post("/contests/h/questions", sitetest.M{"title": "Why"})
	newShell(t, sitetest.Files(map[string]string{"why.txt": "Because."})).
		expect(0, "submit why.txt --server "+c.URL+" --token "+c.Students[0].Token, "Handed in.")
}

func TestALostReplyCostsNoSecondSubmission(t *testing.T) {
	s := sitetest.Start(t)
	s.Contest("cup", nil, "A")
	ada := s.Entrant("cup", "ada")
	target, _ := url.Parse(s.URL)
	var posts atomic.Int64
	forward := httputil.NewSingleHostReverseProxy(target)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && posts.Add(1) == 1 {
			forward.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		forward.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	newShell(t, sitetest.Files(map[string]string{"a.py": sitetest.RightPython})).
		expect(0, "submit a.py --no-wait --server "+proxy.URL+" --token "+ada.Token, "502 Bad Gateway", "is stored")
	ada.Get("/contests/cup/submissions").Expect("submissions.#", 1)
}

func TestTheStoredTokenGoesToNoOtherServer(t *testing.T) {
	s := sitetest.Start(t)
	admin := newShell(t, nil)
	admin.typed = s.Admin.Token + "\n"
	admin.expect(0, "login --token - "+s.URL)
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("another server got the token")
		}
		_, _ = w.Write([]byte(`{"contests": [{"title": "\u001b[2J\u202eevil"}]}`))
	}))
	defer other.Close()
	if printed := admin.expect(0, "contest list --server "+other.URL, "evil"); strings.ContainsAny(printed, "\x1b\u202e") {
		t.Errorf("a title steers the terminal: %q", printed)
	}
}

func TestAnOrganiserAppliesAFolderAndChecksIt(t *testing.T) {
	s := sitetest.Start(t)
	s.StartJudge(1)
	const file = "slug: cup\ntitle: Cup\nrules: icpc\nvisibility: public\nstarts_at: 2100-01-01 10:00Z\nends_at: 2100-01-01 15:00Z\n" +
		"tasks:\n- sum\n"
	files := sitetest.SumPackage()
	files["podium.yaml"] = &fstest.MapFile{Data: []byte(file)}
	organiser := newShell(t, files)
	write := func(name, text string) {
		s.Must(os.MkdirAll(filepath.Dir(filepath.Join(organiser.dir, name)), 0o755))
		s.Must(os.WriteFile(filepath.Join(organiser.dir, name), []byte(text), 0o644))
	}
	s.Must(os.Symlink("../sample/1.in", filepath.Join(organiser.dir, "sum/data/secret/2.in")))
	write("sum/data/secret/2.ans", "3\n")
	organiser.expect(0, "login "+s.URL+" --token "+s.Admin.Token)

	organiser.expect(0, "contest apply --dry-run", "+ contest cup: Cup", "+ task A: Sum", "nothing was changed")
	organiser.expect(0, "contest apply", "Applied: "+s.URL+"/contests/cup")
	organiser.expect(0, "contest apply", "Nothing to change.")
	organiser.expect(1, "contest check cup", "error A It has no accepted solution")

	write("sum/submissions/accepted/sum.py", sitetest.RightPython)
	write("podium.yaml", strings.Replace(file, "15:00", "16:00", 1))
	organiser.expect(0, "contest apply", `ends_at: "2100-01-01T15:00:00Z" -> "2100-01-01T16:00:00Z"`, "~ task A: Sum changed: solutions")
	organiser.expect(0, "contest check cup", "Ready to run.")

	write("podium.yaml", file+"- absent\n")
	organiser.expect(1, "contest apply", "Line 9 of the contest file", "absent")
}

func TestSubmittingToAnEndedContestPointsToPractice(t *testing.T) {
	s := sitetest.Start(t)
	s.Contest("cup", sitetest.M{"ends_at": time.Now().Add(-time.Minute)}, "A")
	ada, line := newShell(t,
		sitetest.Files(map[string]string{"a.py": sitetest.RightPython})), "submit a.py --no-wait --server "+s.URL+" --token "+s.User(
		"ada",
	).Token
	ada.expect(1, line, "Add --practice")
	ada.expect(0, line+" --practice")
}

func TestACTFdExportIsSentToItsOwnCommandAndEndsFinal(t *testing.T) {
	s := sitetest.Start(t)
	organiser, from := newShell(t, nil), testenv.Shared(t, "contests/fallctf2024/export")+" --data "+s.Config.DataDir
	organiser.expect(1, "contest import "+from, "podium ctf import")
	organiser.expect(0, "ctf import --slug fall --ends-at 2024-10-01T00:00:00Z "+from)
	s.Admin.Get("/contests/fall/board").Expect("final", true, "total", 135)

	folder := filepath.Join(t.TempDir(), "site")
	export := "ctf export fall " + folder + " --server " + s.URL + " --token " + s.Admin.Token
	organiser.expect(0, export)
	if teams, _ := filepath.Glob(filepath.Join(folder, "team-*.html")); len(teams) != 135 {
		t.Errorf("the exported site has %d teams", len(teams))
	}
	organiser.expect(1, export, "is not empty")
}
