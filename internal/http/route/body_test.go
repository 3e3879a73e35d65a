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
