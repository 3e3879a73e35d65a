package e2e

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// windowsZip saves pairs of name and content as Windows does, without saying how the names are encoded.
func windowsZip(s *sitetest.Site, namesAndContents ...string) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for i := 0; i < len(namesAndContents); i += 2 {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: namesAndContents[i], NonUTF8: true})
		s.Must(err)
		_, err = io.WriteString(entry, namesAndContents[i+1])
		s.Must(err)
	}
	path := filepath.Join(s.T.TempDir(), "upload.zip")
	s.Must(errors.Join(archive.Close(), os.WriteFile(path, packed.Bytes(), 0o600)))
	return path
}

func TestFilesFromAChineseWindowsAreAskedAboutAndReported(t *testing.T) {
	t.Parallel()
	const sum = "\xc7\xf3\xba\xcd"
	s := sitetest.Start(t)
	w := s.Admin.Window()
	w.Go("/library")
	w.Choose("input[type=file]", windowsZip(s, sum+"/1.in", "1 2\r\n", sum+"/1.out", "3\r\n"))
	w.See("p", "does not say the encoding")
	w.Click("button", "Go on")
	w.See(".notice", "converted to UTF-8 with LF line ends: 2.")
	slug := s.Admin.Get("/problems").Expect("problems.0.title", "求和").Text("problems.0.slug")

	w.Go("/problems/" + slug + "/tests")
	w.Choose("input[type=file]", windowsZip(s, "2.in", "2\r\n", "2.out", sum))
	w.See(".notice", "keep their encoding: upload.zip/2.out")
	w.Click("[name=keep_bytes]", "")
	w.Choose("input[type=file]", windowsZip(s, "3.in", "3\r\n", "3.out", "3"))
	w.See("b", "3 tests")
	s.Admin.Get("/problems/"+slug+"/judging").Expect("revision.tests.*.input.size", "[2 3 4]")
}

func TestWarningsAndTheJudgesMessagesAreInTheReadersLanguage(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	chinese := s.Admin.With("Accept-Language", "zh-CN")
	imported := chinese.Post("/problems/import?name=a.zip", sitetest.Zip(t, sitetest.Files(map[string]string{"1.in": "1", "1.out": "1"})))
	imported.Expect("problems.0.warnings.1", "题目包没有题面。")
	sent := s.Admin.Post("/problems/a/submissions", M{"language": "c", "source": ";"})
	crashed := job.TestResult{Name: "1", Verdict: spec.RuntimeError, JuryMessage: "The program exited with status 3."}
	s.Record(job.Result{Verdict: spec.RuntimeError, Tests: []job.TestResult{crashed}})
	path := fmt.Sprint("/submissions/", sent.Int("id"))
	chinese.Get(path).Expect("tests.0.jury_message", "程序以状态 3 退出。")
	s.Admin.Get(path).Expect("tests.0.jury_message", crashed.JuryMessage)
	if !strings.Contains(chinese.Page(path), "程序以状态 3 退出。") || !strings.Contains(chinese.Page("/problems/a/edit"), "题目包没有题面。") {
		t.Error("a page shows English")
	}
}

func TestASettersZipOfOutputsIsJudgedAsItsFiles(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Post("/problems/blank", M{"title": "maze", "kind": "output"})
	s.Admin.Put("/problems/maze/tests", M{"input": "1", "answer": "1"})
	s.Admin.Post("/problems/maze/solutions?name=mine.zip", sitetest.Zip(t, sitetest.Files(map[string]string{"1.in": "", "1.out": "1"})))
	if files := s.Lease().Job.Files; len(files) != 1 || files[0].Name != "1.out" || string(files[0].Content) != "1" {
		t.Errorf("the worker got %q", files)
	}
}

func TestTheEditorKeepsACheckersSpacingAndStartsAnInteractorOnComparing(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Post("/problems/blank", M{"title": "guess", "kind": "interactive"})
	s.Admin.Put("/problems/guess/checker", M{"convention": "lines", "spacing": "indented"})
	w := s.Admin.Window()
	w.Go("/problems/guess/programs")
	w.Fill("convention", "testlib")
	w.Write("int main() {}")
	w.ClickAndLoad("#interactor button.primary", "Save")
	s.Admin.Patch("/problems/guess/checker", M{"convention": "lines"})
	s.Admin.Get("/problems/guess/judging").Expect("revision.interactor.decided_by", "checker", "revision.checker.spacing", "indented")
	for spacing, stored := range map[string]string{"words": `"spacing":"words"`, "": `"checker":{"convention":"lines"}`} {
		w.Fill("spacing", spacing)
		w.ClickAndLoad("#checker button.primary", "Save")
		if judging := string(s.Admin.Get("/problems/guess/judging").Body); !strings.Contains(judging, stored) {
			t.Errorf("the spacing %q gives %s", spacing, judging)
		}
	}
}
