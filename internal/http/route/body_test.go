package route_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"podium/internal/cli/client"
	"podium/internal/model/job"
	"podium/internal/testing/sitetest"
)

// essayClass has one student, and the homework h with the written question A.
func essayClass(s *sitetest.Site) *sitetest.Client {
	class := s.Class("c", "ada")
	class.Homework("h", nil)
	s.Admin.Post("/contests/h/questions", sitetest.M{"title": "Essay", "statement": "Why?", "label": "A"})
	return class.Students[0]
}

func form(s *sitetest.Site, fields map[string]string, files ...job.File) sitetest.Upload {
	made, err := client.NewForm(fields, files)
	s.Must(err)
	return sitetest.Upload(made)
}

func scan(size int) []byte {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(content)
	return content
}

func TestFilesComeBackWholeHoweverTheyWereSent(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		ada := essayClass(s)
		files := []job.File{{Name: "notes/说明.txt", Content: []byte("See the scan.")}, {Name: "scan.pdf", Content: scan(9 << 20)}, {Name: "none"}}
		inJSON := sitetest.M{"task": "A", "files": []sitetest.M{
			{"name": files[0].Name, "source": "See the scan."}, {"name": "scan.pdf", "base64": files[1].Content}, {"name": "none"},
		}}
		inForm := form(s, map[string]string{"task": "A", "practice": "false"}, files...)
		id := ada.With("Idempotency-Key", "once").Post("/contests/h/submissions", inForm).Int("id")
		ada.With("Idempotency-Key", "once").Post("/contests/h/submissions", inJSON).Expect("id", id)

		var listed struct {
			Files []struct {
				Name   string
				Base64 []byte
			}
		}
		ada.Get(fmt.Sprint("/submissions/", id, "/files")).Into(&listed)
		for i, file := range files {
			alone := ada.Get(fmt.Sprint("/submissions/", id, "/files/", file.Name)).Body
			if listed.Files[i].Name != file.Name || !bytes.Equal(listed.Files[i].Base64, file.Content) || !bytes.Equal(alone, file.Content) {
				t.Errorf("%s came back changed", file.Name)
			}
		}
		files[1].Content[0]++
		ada.With("Idempotency-Key", "once").Try("POST", "/contests/h/submissions", form(s, map[string]string{"task": "A"}, files...)).
			Refused(422, "idempotency_key_reused")
		sitetest.Eventually(t, "an empty scratch folder", func() bool {
			left, err := os.ReadDir(s.ScratchDir)
			return err == nil && len(left) == 0
		})
	})
}

func TestARefusedHandInLeavesNothingInTheFileStore(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ada := essayClass(s)
	s.Admin.Patch("/contests/h/tasks/A", sitetest.M{"attempts": 1})
	send := func(size int) sitetest.Reply {
		return ada.Try("POST", "/contests/h/submissions", form(s, map[string]string{"task": "A"}, job.File{Name: "a.pdf", Content: scan(size)}))
	}
	send(1 << 20).OK()
	send(1<<20+1).Refused(409, "no_attempts_left")
	if hashes, err := s.Blobs.Hashes(t.Context()); err != nil || len(hashes) != 1 {
		t.Errorf("the store has %d files: %v", len(hashes), err)
	}
}

func TestABodyIsRefusedForWhatItWouldCost(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ada := essayClass(s)
	raw := func(text string) sitetest.Upload {
		return sitetest.Upload{Type: "application/json", Content: []byte(text)}
	}
	whole := form(s, map[string]string{"task": "A"}, job.File{Name: "a.txt", Content: []byte("The answer.")})
	for _, c := range []struct {
		body   sitetest.Upload
		status int
		detail string
	}{
		{raw(`{"task":"A","files":[` + strings.Repeat("{},", 40_000) + "{}]}"), 413, "50000 values"},
		{raw(strings.Repeat("[", 65)), 413, "64 levels"},
		{raw(`{"task":"A","source":"` + strings.Repeat(`{[,\"`, 60_000) + `"}`), 200, ""},
		{form(s, map[string]string{"task": "A", "source": strings.Repeat("a", 1<<20+1)}), 413, "as a file"},
		{form(s, map[string]string{"task": "A"}, make([]job.File, 300)...), 413, "values"},
		{form(s, map[string]string{"task": "A"}, job.File{Name: strings.Repeat("a", 1<<20)}), 413, "header"},
		{form(s, map[string]string{"task": "A", "colour": "red"}), 422, "colour"},
		{sitetest.Upload{Type: whole.Type, Content: whole.Content[:len(whole.Content)-70]}, 422, "EOF"},
	} {
		reply := ada.Try("POST", "/contests/h/submissions", c.body)
		if reply.Status != c.status || !strings.Contains(reply.Text("detail"), c.detail) {
			t.Errorf("%.60q got %d %.200s", c.body.Content, reply.Status, reply.Body)
		}
	}
}

func TestAnUploadThatBreaksOffIsNotBlamedOnTheDatabase(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	connection, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	s.Must(err)
	defer connection.Close()
	fmt.Fprintf(connection, "POST /api/v1/problems/import HTTP/1.1\r\nHost: here\r\nAuthorization: Bearer %s\r\nContent-Length: 99\r\n\r\nPK",
		s.Admin.Token)
	s.Must(connection.(*net.TCPConn).CloseWrite())
	s.Must(connection.SetReadDeadline(time.Now().Add(time.Minute)))
	reply, err := http.ReadResponse(bufio.NewReader(connection), nil)
	s.Must(err)
	defer reply.Body.Close()
	if text, _ := io.ReadAll(reply.Body); !bytes.Contains(text, []byte("upload_broken")) {
		t.Errorf("got %s", text)
	}
}

// withhold begins a request, and returns once the server has asked for its body or has answered. finish sends the body.
func withhold(t *testing.T, s *sitetest.Site, by *sitetest.Client, method, path, body string) (status int, finish func() int) {
	connection, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	s.Must(err)
	t.Cleanup(func() { connection.Close() })
	s.Must(connection.SetDeadline(time.Now().Add(time.Minute)))
	replies := bufio.NewReader(connection)
	next := func() int {
		reply, err := http.ReadResponse(replies, nil)
		s.Must(err)
		defer reply.Body.Close()
		return reply.StatusCode
	}
	fmt.Fprintf(connection, "%s /api/v1%s HTTP/1.1\r\nHost: here\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\n"+
		"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n", method, path, by.Token, len(body))
	return next(), func() int {
		fmt.Fprint(connection, body)
		return next()
	}
}

func TestABodyThatIsKeptBackDoesNotKeepItsSendersRole(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	c := s.Class("c")
	c.Teacher.Put(c.Path+"/members/"+c.Assistant.Name, sitetest.M{"role": "teacher"})
	_, finish := withhold(t, s, c.Assistant, "PATCH", c.Path, `{"title":"Taken"}`)
	waited := time.After(10 * time.Millisecond)
	c.Teacher.Put(c.Path+"/members/"+c.Assistant.Name, sitetest.M{"role": "student"})
	<-waited
	if status := finish(); status != http.StatusForbidden {
		t.Errorf("the former teacher got %d", status)
	}
}

func TestOneCallerCanStallOnlySoManyBodies(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ada := essayClass(s)
	const path, body = "/contests/h/submissions", `{"task":"A","source":"So."}`
	var status int
	var finish func() int
	for range 128 {
		if status, finish = withhold(t, s, ada, "POST", path, body); status != http.StatusContinue {
			t.Fatalf("one within the limit got %d", status)
		}
	}
	if status, _ := withhold(t, s, ada, "POST", path, body); status != http.StatusTooManyRequests {
		t.Errorf("one too many got %d", status)
	}
	s.Admin.Patch("/contests/h", sitetest.M{"title": "Others get in"})
	if status := finish(); status != http.StatusOK {
		t.Errorf("a stalled one ended with %d", status)
	}
	ada.Post(path, sitetest.M{"task": "A", "source": "Again."})
}
