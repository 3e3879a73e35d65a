package e2e

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"podium/internal/hall/printing"
	"podium/internal/http/route"
	"podium/internal/http/server"
	"podium/internal/model/spec"
	"podium/internal/site"
	"podium/internal/store/backup"
	"podium/internal/store/db/dbtest"
	"podium/internal/store/sweep"
	"podium/internal/teaching/retention"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

var quotedBase64 = regexp.MustCompile(`"[A-Za-z0-9+/]{12,}={0,2}"`)

// unpacked returns all the text in some bytes, in lower case: also what zip, gzip and base64 hide, however they are nested.
func unpacked(content []byte) string {
	var text strings.Builder
	if archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content))); err == nil {
		for _, file := range archive.File {
			inner, _ := fs.ReadFile(archive, file.Name)
			text.WriteString(strings.ToLower(file.Name) + "\n" + unpacked(inner))
		}
		return text.String()
	}
	if packed, err := gzip.NewReader(bytes.NewReader(content)); err == nil {
		content, _ = io.ReadAll(packed)
	}
	text.Write(bytes.ToLower(content))
	for _, quoted := range quotedBase64.FindAll(content, -1) {
		if decoded, err := base64.StdEncoding.DecodeString(string(quoted[1 : len(quoted)-1])); err == nil {
			text.WriteString(unpacked(decoded))
		}
	}
	return text.String()
}

func expectUnmarked(t testing.TB, where, text string) {
	t.Helper()
	for _, sought := range []string{marker, markedAddress} {
		if at := strings.Index(text, sought); at >= 0 {
			t.Errorf("%s still has %q", where, text[max(0, at-80):min(len(text), at+80)])
		}
	}
}

func backupOf(s *sitetest.Site) string {
	path := filepath.Join(s.T.TempDir(), "backup.zip")
	place := backup.Place{DataDir: s.Config.DataDir, DatabaseURL: s.Config.DatabaseURL, BlobsURL: s.Config.BlobsURL}
	s.Must(backup.Write(s.T.Context(), path, place, func(int, int) {}))
	content, err := os.ReadFile(path)
	s.Must(err)
	return unpacked(content)
}

var markedContests = []string{"icpc", "ctf", "solo", "h", "g", "x"}

// ranks describes both views of every board, without the names.
func ranks(s *sitetest.Site) (all map[string]string) {
	all = map[string]string{}
	for _, slug := range markedContests {
		for _, view := range []string{"public", "jury"} {
			var board struct {
				Rows []struct{ Entrant, Rank, Solved, Penalty, Score float64 }
			}
			s.Admin.Get("/contests/" + slug + "/board?view=" + view).Into(&board)
			for _, row := range board.Rows {
				all[fmt.Sprint(slug, " ", view, " ", row.Entrant)] = fmt.Sprint(row)
			}
		}
	}
	return all
}

// readablePaths returns every route that reads, for each thing of the marked site that it can name.
func readablePaths(m *marked, userName string) (paths []string) {
	idsOf := func(query string, args ...any) (ids []string) {
		m.Must(m.DB.Select(m.T.Context(), &ids, query, args...))
		return ids
	}
	for _, r := range server.Routes(m.Site.Site).Routes() {
		if r.Method != http.MethodGet || r.Access == route.Worker {
			continue
		}
		contests := markedContests
		if !strings.Contains(r.Path, "{contest}") {
			contests = []string{""}
		}
		for _, slug := range contests {
			const inContest = " WHERE ? IN ('', (SELECT slug_key FROM contests WHERE contests.id = contest_id))"
			ids := []string{"1", "2"}
			switch {
			case !strings.Contains(r.Path, "{id}"):
				ids = ids[:1]
			case strings.Contains(r.Path, "submissions/{id}"), strings.Contains(r.Path, "grading/{id}"), strings.Contains(r.Path, "runs/{id}"):
				ids = idsOf("SELECT id FROM submissions"+inContest, slug)
			case slug != "":
				ids = append(ids, idsOf("SELECT id FROM entrants"+inContest, slug)...)
			}
			for _, id := range ids {
				values := map[string]string{"contest": slug, "course": "cs", "problem": "piles", "user": userName, "label": "A", "id": id}
				paths = append(paths, fill(r.Path, values, "1")+"?stream=false")
			}
		}
	}
	return paths
}

// markedReplies counts the replies that have a marker, and has check look at each.
func markedReplies(m *marked, userName string, callers []*sitetest.Client, check func(where, text string)) (count int) {
	for _, path := range readablePaths(m, userName) {
		for _, caller := range callers {
			reply := caller.Fetch(http.MethodGet, path, nil)
			if reply.Status == 0 || reply.Status >= 500 {
				m.T.Errorf("GET %s fails %s: %d %.300s", path, caller.Name, reply.Status, reply.Body)
			}
			text := unpacked(reply.Body)
			check(caller.Name+"'s "+path, text)
			if strings.Contains(text, marker) {
				count++
			}
		}
	}
	return count
}

func TestAnErasedUserLeavesNoMarkerAndEveryRank(t *testing.T) {
	t.Parallel()
	for _, kind := range dbtest.Kinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			url, files := dbtest.URL(t, kind), t.TempDir()
			configure := func(config *site.Config) {
				config.DatabaseURL, config.BlobsURL, config.PrintCommand = url, "file://"+files, printing.Command{Words: []string{"cat"}}
				config.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
			}
			m := mark(sitetest.Start(t, configure))
			nodes := []*sitetest.Site{m.Site}
			if m.DB.Shared() {
				nodes = append(nodes, sitetest.Start(t, configure))
			}
			path := "/users/" + m.user.Name

			// The search finds every marker while it is there. That also fills each cache.
			stored, exported := backupOf(m.Site), unpacked(m.Admin.Get(path+"/export").Body)
			for field, own := range m.fields {
				if !strings.Contains(stored, field) || own && !strings.Contains(exported, field) {
					t.Errorf("%s is missing: the backup has it %t", field, strings.Contains(stored, field))
				}
			}
			for _, secret := range []string{marker + "unreleased", marker + "checker", marker + "cheat", "the mate's", "secret_hash", "$argon"} {
				if strings.Contains(exported, secret) {
					t.Errorf("the export has %s", secret)
				}
			}
			last := nodes[len(nodes)-1]
			if count := markedReplies(m, m.user.Name, []*sitetest.Client{last.Admin}, func(string, string) {}); count < 150 {
				t.Errorf("only %d replies had a marker before the erasure", count)
			}
			before, watcher := ranks(m.Site), last.Visitor.Socket("/contests/icpc/live")
			watcher.Until("reset")

			m.user.Try("GET", path+"/export", nil).Refused(403, "sitting_exam")
			m.teacher.Try("DELETE", path, nil).Refused(403, "not_admin")
			expectText(t, careful(m.Admin).Try("DELETE", path, nil).Refused(409, "erases_user").Text("detail"), "Contest icpc, h, g, x")
			placeholder := m.Admin.Delete(path).Text("placeholder")

			for {
				message, err := watcher.Next()
				m.Must(err)
				if bytes.Contains(message.Body, []byte("Erased entrant")) {
					break
				}
			}
			for _, node := range nodes {
				sitetest.Eventually(t, "the node to hear of it", func() bool {
					return sitetest.NewClient(t, node.URL, m.user.Token).Try("GET", "/session", nil).Status == http.StatusUnauthorized
				})
			}
			// The exam would keep the mate out of most pages.
			m.Admin.Patch("/contests/x", M{"exam": false})
			markedReplies(m, placeholder, []*sitetest.Client{last.Admin, m.mate}, func(where, text string) { expectUnmarked(t, where, text) })
			m.Admin.Get("/search?q="+marker+"post").Expect("results.#", 0)
			for _, picture := range m.pictures {
				expectText(t, string(m.Visitor.Fetch(http.MethodGet, picture, nil).Body), "There is no such picture.")
			}
			expectUnmarked(t, "a fresh backup", backupOf(m.Site))

			m.Must(m.EnforcePrivacy(t.Context(), time.Now().Add(sweep.Settling)))
			// Were this process to read SQLite's files itself, closing them would drop its locks.
			search := exec.Command(testenv.Tool(t, "grep"), "-rlia", marker, m.Config.DataDir, files)
			if found, _ := search.CombinedOutput(); search.ProcessState.ExitCode() != 1 {
				t.Errorf("the disk still has a marker in %s", found)
			}
			m.expectOthersWhole(t, before)
		})
	}
}

func (m *marked) expectOthersWhole(t *testing.T, before map[string]string) {
	for _, slug := range markedContests {
		m.Admin.Post("/contests/"+slug+"/rebuild", M{}).Expect("found", 0, "rows", "[]")
	}
	if after := ranks(m.Site); fmt.Sprint(after) != fmt.Sprint(before) {
		t.Errorf("the boards were\n%v\nand are\n%v", before, after)
	}
	m.Visitor.Get("/contests/icpc/board").Expect("frozen", true, "rows.*.solved", "[1 1 0]")
	m.Visitor.Get("/contests/ctf/board").Expect("rows.0.name", "Friends of [erased]")
	m.Visitor.Get("/archive/ranking").Expect("rows.#", 1)
	m.mate.Get("/contests/ctf/write-ups").Expect("write_ups.*.name", "[mate.md]")
	expectText(t, unpacked(m.mate.Get(fmt.Sprint("/submissions/", m.sharedSubmission, "/files")).Body), bulky("common"))
	expectText(t, m.mate.Page("/threads/2"), "The mate&#39;s reply.")
	m.Admin.Get("/contests/x/submissions").Expect("submissions.*.ignored", "[true]")
	m.Admin.Get("/audit").Expect("entries.0.action", "user_exported", "entries.1.action", "user_erased")
	// The name is free again, and leads to nothing of the past.
	m.User(m.user.Name).Get("/courses").Expect("courses.#", 0)
}

func TestAnErasureIsRefusedWholeWhereItWouldLeaveNobodyInCharge(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	class := s.Class("cs", "ada")
	s.Admin.Try("DELETE", "/users/"+s.Admin.Name, nil).Refused(409, "last_admin")
	s.Admin.Try("DELETE", "/users/cs-teacher", nil).Refused(409, "last_teacher")
	class.Homework("h", nil, "A")

	// What staff have made for the site stays, and so does the record of it.
	class.Teacher.Put(class.Path+"/members/cs-assistant", M{"role": "teacher"})
	placeholder := s.Admin.Delete("/users/cs-teacher").Text("placeholder")
	class.Students[0].Submit("h", "A")
	class.Assistant.Get("/contests/h/audit").Expect("entries.0.user", placeholder,
		"entries.0.description", "Added task A, which is the problem sum.")
	s.Admin.Get("/users?q=erased").Expect("users.#", 0)
	s.Admin.Try("PATCH", "/users/"+placeholder, M{"suspended": false}).Refused(409, "user_erased")
	s.Admin.Try("POST", "/users/"+placeholder+"/tokens", M{}).Refused(403, "suspended")
	s.Admin.Try("PUT", class.Path+"/members/cs-teacher", M{}).Refused(404, "user_not_found")
	s.Admin.Delete("/users/"+placeholder).Expect("placeholder", placeholder)
}

func TestACourseErasesItsWorkOnlyAfterNotice(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		class, other := s.Class("cs", "ada"), s.Class("other", "ada")
		ada, start := class.Students[0], time.Now()
		class.Homework("h", nil, "A")
		other.Homework("o", nil, "A")
		sent := ada.Post("/contests/h/submissions", M{"task": "A", "language": "cpp", "source": marker}).Text("id")
		s.Judge(spec.Accepted)
		elsewhere, teachers := ada.Submit("o", "A"), class.Teacher.Submit("h", "A")
		class.Teacher.Put("/contests/h/submissions/"+sent+"/grade", M{"score": 70, "remark": marker})
		class.Teacher.Put("/contests/h/grades/release", M{})
		expect := func(after time.Duration, notices, files int) {
			t.Helper()
			s.Must(s.EnforcePrivacy(t.Context(), start.Add(after)))
			if got := strings.Count(ada.Page("/notifications"), "will soon be erased"); got != notices {
				t.Fatalf("after %v there are %d notices", after, got)
			}
			ada.Get("/submissions/"+sent+"/files").Expect("files.#", files)
			if offers := strings.Count(class.Teacher.Page("/submissions/"+sent), "Rejudge this submission"); offers != files {
				t.Errorf("with %d files, the page has %d buttons to rejudge", files, offers)
			}
		}
		expect(5000*day, 0, 1)
		class.Teacher.Try("PATCH", class.Path+"/retention", M{"days": 3}).Refused(422, "invalid_retention")
		class.Teacher.Patch(class.Path+"/retention", M{"days": 30})
		expect(15*day, 0, 1)
		expect(17*day, 1, 1)

		// More homework puts it off. The time has then long passed, but the notice still comes first.
		class.Homework("later", M{"due_at": start.Add(20 * day)})
		expect(100*day, 1, 1)
		expect(100*day+retention.Notice-time.Minute, 1, 1)
		book := class.Teacher.Get(class.Path + "/grades").Body
		expect(100*day+retention.Notice, 0, 0)
		expect(200*day, 0, 0)
		expectText(t, ada.Page(class.Path), "has been erased")
		expectUnmarked(t, "a fresh backup", backupOf(s))
		ada.Get("/submissions/"+sent).Expect("score", 70)
		if after := class.Teacher.Get(class.Path + "/grades").Body; !bytes.Equal(book, after) {
			t.Errorf("the grade book was %s and is %s", book, after)
		}
		for _, kept := range []int64{elsewhere, teachers} {
			s.Admin.Get(fmt.Sprint("/submissions/", kept, "/files")).Expect("files.#", 1)
		}
		class.Teacher.Delete(class.Path)
	})
}

func TestNetworkAddressesExpireOnlyIfTheOperatorSaysSo(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", nil, "A")
		s.Entrant("c", "ada").Submit("c", "A")
		for _, c := range []struct{ kept, after, addresses int }{{0, 5000, 2}, {7, 6, 2}, {7, 8, 0}} {
			node := *s.Site
			node.Config.AddressDays = uint16(c.kept)
			s.Must(node.EnforcePrivacy(t.Context(), time.Now().AddDate(0, 0, c.after)))
			if got := strings.Count(backupOf(s), "127.0.0.1"); got != c.addresses {
				t.Errorf("%+v: %d addresses are left", c, got)
			}
		}
	})
}

func TestPrivacyIsSetAndUsedInPagesAndCommands(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	class := s.Class("cs", "ada", "bob")
	class.Homework("h", nil, "A")
	sent := class.Students[0].Submit("h", "A")
	w := s.Admin.Window()
	w.Go(class.Path + "/settings")
	w.Fill("days", "365")
	w.Click("form[data-api$=retention] button", "Save")
	w.See(".notice", "will be erased")
	w.Go("/admin/users/ada")
	w.Click("button", "Erase the user")
	w.See(".consequence", "Submissions: 1.")
	w.ClickAndLoad("button", "Go on")
	w.Go(fmt.Sprint("/submissions/", sent))
	w.See(".empty", "They have been erased")

	file, remote := filepath.Join(t.TempDir(), "bob.zip"), []string{"--server", s.URL, "--token", s.Admin.Token}
	run := func(want int, args ...string) string {
		t.Helper()
		out, log, status := sitetest.Run(t, append(args, remote...)...)
		if status != want {
			t.Fatalf("%v: status %d: %s", args, status, log)
		}
		return out
	}
	run(0, "user", "export", "bob", file)
	content, err := os.ReadFile(file)
	s.Must(err)
	expectText(t, unpacked(content), `"name": "bob"`)
	run(1, "user", "erase", "bob")
	expectText(t, run(0, "user", "erase", "bob", "--yes"), "erased~")
	s.Admin.Try("GET", "/users/bob", nil).Refused(404, "user_not_found")
}
