// Package sitetest starts a real site for a test, on loopback, and drives it as its users do: over
// HTTP, over sockets, and in Chromium. Only tests import it.
package sitetest

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"podium/internal/http/server"
	"podium/internal/judge/judge"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/site"
	"podium/internal/store/db/dbtest"
	"podium/internal/testing/testenv"
)

// M is a JSON object to send.
type M = map[string]any

// Site is a running server with its services.
type Site struct {
	*site.Site
	T   testing.TB
	URL string
	// Admin holds an administrator's token, and Visitor none.
	Admin, Visitor *Client

	worker *Client
	stops  []func()
}

// Start runs a site on SQLite until the test ends. It judges nothing until StartJudge is called.
func Start(t testing.TB, configure ...func(*site.Config)) *Site {
	t.Helper()
	config := site.Config{DataDir: t.TempDir()}
	for _, apply := range configure {
		apply(&config)
	}
	s := &Site{T: t}
	s.open(config, "127.0.0.1:0")
	t.Cleanup(s.Stop)

	admin, err := s.Accounts.FirstAdmin(t.Context())
	s.Must(err)
	token, err := s.Accounts.CreateToken(t.Context(), admin, "")
	s.Must(err)
	s.Visitor = NewClient(t, s.URL, "")
	s.Admin = NewClient(t, s.URL, token)
	s.Admin.Name = admin.Name
	return s
}

// Remote returns a site that runs in another process, given an administrator's token. It has no services.
func Remote(t testing.TB, url, token string) *Site {
	return &Site{T: t, URL: url, Admin: NewClient(t, url, token), Visitor: NewClient(t, url, "")}
}

// Each runs test on a site of every kind of database.
func Each(t *testing.T, test func(t *testing.T, s *Site)) {
	t.Helper()
	for _, kind := range dbtest.Kinds {
		t.Run(kind, func(t *testing.T) {
			address := dbtest.URL(t, kind)
			test(t, Start(t, func(config *site.Config) { config.DatabaseURL = address }))
		})
	}
}

// Must ends the test on an error.
func (s *Site) Must(err error) {
	s.T.Helper()
	if err != nil {
		s.T.Fatal(err)
	}
}

func (s *Site) open(config site.Config, address string) {
	s.T.Helper()
	listener, err := server.Listen(address, nil)
	s.Must(err)
	opened, err := site.Open(s.T.Context(), config)
	s.Must(err)
	s.Site, s.URL = opened, "http://"+listener.Addr().String()
	s.background(func(ctx context.Context) error {
		return errors.Join(server.Serve(ctx, opened, listener), opened.Close())
	})
}

func (s *Site) background(run func(context.Context) error) {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- run(ctx) }()
	s.stops = append([]func(){func() {
		cancel()
		if err := <-ended; err != nil {
			s.T.Error(err)
		}
	}}, s.stops...)
}

// Stop shuts the server and its judge down.
func (s *Site) Stop() {
	connections.CloseIdleConnections()
	for _, stop := range s.stops {
		stop()
	}
	s.stops = nil
}

// Restart starts the server again, on the same data and address, stopping it first if need be.
func (s *Site) Restart() {
	s.T.Helper()
	s.Stop()
	s.open(s.Config, s.URL[len("http://"):])
}

// JudgeCache returns a folder in which tests share compiled headers and checkers.
func JudgeCache(t testing.TB) string {
	t.Helper()
	home, err := os.UserCacheDir()
	if err != nil {
		return t.TempDir()
	}
	return filepath.Join(home, "podium-tests")
}

// StartJudge runs the real worker inside the server, with that many slots.
func (s *Site) StartJudge(slots int) {
	s.T.Helper()
	// The tests' programs are in these languages.
	testenv.Tool(s.T, "g++")
	testenv.Tool(s.T, "python3")
	inside, err := server.BuiltInWorker(s.T.Context(), s.Site, slots, JudgeCache(s.T))
	if err != nil {
		testenv.Missing(s.T, "this host cannot judge: %v", err)
	}
	s.background(func(ctx context.Context) error { return errors.Join(inside.Run(ctx), inside.Judge.Close()) })
}

// Worker returns a client with a worker's token.
func (s *Site) Worker() *Client {
	s.T.Helper()
	if s.worker == nil {
		s.worker = NewClient(s.T, s.URL, s.Admin.Post("/workers", M{"name": "recorded"}).Text("token"))
	}
	return s.worker
}

// Lease takes the next job as a worker would, waiting for one if need be.
func (s *Site) Lease() job.Lease {
	s.T.Helper()
	var reply struct{ Lease *job.Lease }
	path := "/queue/lease?abilities=" + strings.Join(judge.Abilities(), ",")
	s.Worker().Post(path, M{"languages": []string{"c", "cpp", "java", "python3"}}).Into(&reply)
	if reply.Lease == nil {
		s.T.Fatal("no job came")
	}
	return *reply.Lease
}

// Record gives the next job a result, without running anything.
func (s *Site) Record(result job.Result) {
	s.T.Helper()
	s.Worker().Post("/queue/finish", job.Outcome{Ticket: s.Lease().Ticket, Result: &result})
}

// Judge is Record for a result that is only a verdict, with all points or none.
func (s *Site) Judge(verdict spec.Verdict) {
	s.T.Helper()
	result := job.Result{Verdict: verdict}
	if verdict == spec.Accepted {
		result.Score = spec.FullScore
	}
	s.Record(result)
}

// User creates a user without a password, and returns a client with their token.
func (s *Site) User(name string) *Client {
	s.T.Helper()
	s.Admin.Post("/users", M{"name": name})
	return s.As(name)
}

// Entrant creates a user who has entered a contest alone.
func (s *Site) Entrant(contest, name string) *Client {
	s.T.Helper()
	user := s.User(name)
	user.Entrant = user.Post("/contests/"+contest+"/entrants", M{}).Int("id")
	return user
}

// Contest creates a public icpc contest that began an hour ago, ends in four, and has no rate limit,
// but for the given settings. Each label becomes a task with a new SumPackage.
func (s *Site) Contest(slug string, settings M, labels ...string) {
	s.T.Helper()
	all := M{
		"slug": slug, "title": "Contest " + slug, "rules": "icpc", "visibility": "public", "submissions_per_minute": 0,
		"starts_at": time.Now().Add(-time.Hour), "ends_at": time.Now().Add(4 * time.Hour),
	}
	maps.Copy(all, settings)
	s.Admin.Post("/contests", all)
	for _, label := range labels {
		s.Admin.Post("/contests/"+slug+"/tasks", M{"problem": s.Import(SumPackage()), "label": label})
	}
}

// Import uploads a package as the administrator, and returns the slug of its first problem.
func (s *Site) Import(files fs.FS) string {
	s.T.Helper()
	return s.Admin.Post("/problems/import", Zip(s.T, files)).Text("problems.0.slug")
}

// Programs that solve SumPackage, and that do not.
const (
	RightCpp    = "#include <cstdio>\nint main() { long long a, b; scanf(\"%lld %lld\", &a, &b); printf(\"%lld\\n\", a + b); }\n"
	WrongCpp    = "#include <cstdio>\nint main() { puts(\"3\"); }\n"
	RightPython = "print(sum(map(int, input().split())))\n"
)

// SumPackage returns a Kattis package whose answer is the sum of two numbers.
func SumPackage() fstest.MapFS {
	return Files(map[string]string{
		"sum/problem.yaml":            "problem_format_version: 2025-09\nname: Sum\nlimits:\n  time_limit: 2\n  memory: 256\n",
		"sum/statement/problem.en.md": "Print $a + b$.\n",
		"sum/data/sample/1.in":        "1 2\n",
		"sum/data/sample/1.ans":       "3\n",
		"sum/data/secret/1.in":        "40000 1337\n",
		"sum/data/secret/1.ans":       "41337\n",
	})
}

// Files returns a file system with these contents.
func Files(contents map[string]string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, content := range contents {
		files[name] = &fstest.MapFile{Data: []byte(content), Mode: 0o644}
	}
	return files
}

// Zip packs a file system for upload.
func Zip(t testing.TB, files fs.FS) Upload {
	t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	if err := errors.Join(archive.AddFS(files), archive.Close()); err != nil {
		t.Fatal(err)
	}
	return Upload{Type: "application/zip", Content: packed.Bytes()}
}

// Eventually waits until done says so. Its limit only ends a test that would hang.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

const patience = 2 * time.Minute
