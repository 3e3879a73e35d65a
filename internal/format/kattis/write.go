package kattis

import (
	"archive/zip"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"go.yaml.in/yaml/v4"

	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

var (
	unsafeInName  = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
	unsafeInColor = regexp.MustCompile(`[^\pL\pN#(),. -]+`)
)

// Version is a form in which a package can be written.
type Version string

// Legacy is for DOMjudge, which reads only a part of Current.
const (
	Current Version = "2025-09"
	Legacy  Version = "legacy"
)

// unwritable are the needs of a revision that other judges would not be told of.
var unwritable = []string{"cms-checker", "cms-build", "cms-scoring", "own-grader", "test-extras"}

// writer builds one zip. Its first failure sticks.
type writer struct {
	spec.Package
	legacy   bool
	archive  *zip.Writer
	from     *blob.Dir
	written  map[string]spec.Blob
	warnings []string
	err      error
}

// Write writes a package, with its files at the root of the zip as DOMjudge wants them.
// The warnings name what only Podium will get from it. With no store, every file is left empty,
// which is the quick way to learn them.
func Write(to io.Writer, p spec.Package, from *blob.Dir, version Version) (warnings []string, err error) {
	if !slices.Contains([]spec.Kind{spec.Batch, spec.Interactive, spec.OutputOnly}, p.Revision.Kind) {
		return nil, fault.Invalid("cannot_export", "A problem of the kind %s has no form as a Kattis package.", string(p.Revision.Kind))
	}
	inexpressible := slices.DeleteFunc(p.Revision.Needs(), func(need string) bool { return !slices.Contains(unwritable, need) })
	if len(inexpressible) > 0 {
		return nil, fault.Invalid(
			"cannot_export",
			"A Kattis package is not written for a problem that uses: %s.",
			strings.Join(inexpressible, ", "),
		)
	}
	if version != Current && version != Legacy {
		return nil, fault.Invalid("unknown_format_version", "%q is not a version of the format. Use 2025-09 or legacy.", string(version))
	}
	if version == Legacy && p.Revision.Kind.Traits().TakesOutputs() {
		return nil, fault.Invalid("cannot_export", "The legacy format has no output-only problems.")
	}
	if err := p.Revision.Validate(); err != nil {
		return nil, err
	}
	w := &writer{Package: p, legacy: version == Legacy, archive: zip.NewWriter(to), from: from, written: map[string]spec.Blob{}}
	if w.legacy {
		w.writeLegacy()
	} else {
		w.writeConfig()
		w.writeStatements()
		w.writeData()
		w.writeSolutions()
		w.files("solution", p.Editorial)
	}
	w.writeDOMjudgeSettings()
	w.writeValidator()
	w.writeIncludes()
	showings := slices.Collect(maps.Values(p.Revision.ShownTests()))
	if slices.ContainsFunc(showings, func(shown spec.Shown) bool { return shown != spec.ShownAsUsual }) {
		w.warn("The format cannot say when students see a test. Other judges will show the tests by their own rules.")
	}
	w.writeInputValidators()
	content, err := json.Marshal(exact{Fingerprint: fingerprint(w.written), Revision: p.Revision})
	w.text(exactFile, string(content))
	return w.warnings, cmp.Or(w.err, err, w.archive.Close())
}

func (w *writer) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(w.warnings, warning) {
		w.warnings = append(w.warnings, warning)
	}
}

func (w *writer) add(name string, content io.Reader) {
	if _, taken := w.written[name]; taken || !spec.ValidFileName(name) {
		w.warn("The file name %q is taken or unusable, so that file is left out.", name)
		return
	}
	if w.err != nil {
		return
	}
	// A fixed time gives the same bytes for the same problem.
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
	header.SetMode(0o644)
	if path.Base(name) == "build" || path.Base(name) == "run" {
		header.SetMode(0o755)
	}
	var entry io.Writer
	if entry, w.err = w.archive.CreateHeader(header); w.err == nil {
		sum := sha256.New()
		_, w.err = io.Copy(io.MultiWriter(entry, sum), content)
		w.written[name] = spec.Blob{Hash: hex.EncodeToString(sum.Sum(nil))}
	}
}

func (w *writer) text(name, content string) { w.add(name, strings.NewReader(content)) }

func (w *writer) yaml(name string, value any) {
	content, err := yaml.Marshal(value)
	w.err = cmp.Or(w.err, err)
	w.text(name, string(content))
}

func (w *writer) blob(name string, stored spec.Blob) {
	if w.from == nil {
		w.text(name, "")
		return
	}
	file, err := w.from.Open(stored.Hash)
	w.err = cmp.Or(w.err, err)
	if err == nil {
		defer file.Close()
		w.add(name, file)
	}
}

func (w *writer) files(folder string, files []spec.File) {
	for _, file := range files {
		w.blob(folder+"/"+file.Name, file.Blob)
	}
}

func (w *writer) writeConfig() {
	revision := w.Revision
	types := []string{"pass-fail"}
	if len(revision.Subtasks) > 0 {
		types[0] = "scoring"
	}
	if trait, found := map[spec.Kind]string{spec.Interactive: "interactive", spec.OutputOnly: "submit-answer"}[revision.Kind]; found {
		types = append(types, trait)
	}
	titles := names{}
	for _, statement := range w.Statements {
		titles[statement.Language] = cmp.Or(statement.Title, w.Title)
	}
	titles["en"] = w.Title
	limits := w.sizeLimits()
	if revision.Limits.TimeMS > 0 {
		limits["time_limit"] = float64(revision.Limits.TimeMS) / 1000
		if revision.Limits.TimeMS%1000 != 0 {
			limits["time_resolution"] = 0.001
		}
	} else if w.TimeRule.StepMS > 0 {
		limits["time_resolution"] = float64(w.TimeRule.StepMS) / 1000
		limits["time_multipliers"] = map[string]any{"ac_to_time_limit": w.TimeRule.Multiplier}
	}
	w.yaml(configFile, struct {
		Version  string `yaml:"problem_format_version"`
		Type     []string
		Name     names
		UUID     string
		Source   string   `yaml:",omitempty"`
		Keywords []string `yaml:",omitempty"`
		Limits   map[string]any
	}{"2025-09", types, titles, uuid.NewSHA1(uuid.Nil, []byte(w.Slug+"\n"+w.Title)).String(), w.Source, w.Tags, limits})
}

func (w *writer) sizeLimits() map[string]any {
	limits := w.Revision.Limits
	return map[string]any{"memory": (limits.MemoryKB + 1023) >> 10, "output": (limits.OutputKB + 1023) >> 10, "code": limits.SourceKB}
}

// writeDOMjudgeSettings quotes what is text, since PHP reads a bare "no" as false and refuses brackets.
func (w *writer) writeDOMjudgeSettings() {
	revision := w.Revision
	settings := "externalid = \"" + unsafeInName.ReplaceAllString(w.Slug, "-") + "\"\n"
	if w.Color != "" {
		settings += "color = \"" + unsafeInColor.ReplaceAllString(w.Color, "") + "\"\n"
	}
	if w.legacy && revision.Limits.TimeMS > 0 {
		settings += fmt.Sprintf("timelimit = %g\n", float64(revision.Limits.TimeMS)/1000)
	}
	w.text(domjudgeFile, settings)
	if revision.InputFile != "" || revision.OutputFile != "" {
		w.warn("The format has no named input and output files. Other judges will use the standard streams.")
	}
}

func (w *writer) writeStatements() {
	var linked []string
	for _, statement := range w.Statements {
		linked = append(linked, linkedFiles(statement.Markdown)...)
		base := "statement/problem." + unsafeInName.ReplaceAllString(statement.Language, "-")
		if statement.Markdown != "" {
			w.text(base+".md", statement.Markdown)
		}
		if statement.PDF != nil {
			w.blob(base+".pdf", *statement.PDF)
		}
	}
	for _, file := range w.Attachments {
		folder := "attachments/"
		if slices.Contains(linked, file.Name) && !statementName.MatchString(file.Name) {
			folder = "statement/"
		}
		w.blob(folder+file.Name, file.Blob)
	}
}

func (w *writer) writeIncludes() {
	for _, language := range slices.Sorted(maps.Keys(w.Revision.Harness)) {
		harness := w.Revision.Harness[language]
		w.files("include/"+language, harness.Files)
		if w.legacy && len(harness.Files) > 0 {
			w.warn("DOMjudge does not build graders and headers with a submission.")
		}
		if harness.Before+harness.After+harness.Starter != "" {
			w.warn("The format has no starter code, and no hidden code around a submission. Other judges will not get them.")
		}
	}
}

// kattisWords returns the words of submissions.yaml for verdicts.
func kattisWords(verdicts []spec.Verdict) []string {
	var words []string
	for _, word := range []string{"AC", "WA", "TLE", "RTE"} {
		if slices.ContainsFunc(verdictWords[word], func(v spec.Verdict) bool { return slices.Contains(verdicts, v) }) {
			words = append(words, word)
		}
	}
	return words
}

var standardFolders = map[string]string{"WA": "wrong_answer", "TLE": "time_limit_exceeded", "RTE": "run_time_error"}

// folderFor returns the folder whose own rules are the nearest to a solution's.
func folderFor(s spec.Solution) string {
	required := kattisWords(s.Required)
	switch {
	case s.Skipped != "":
		return "unchecked"
	case s.Partial:
		return "partially_accepted"
	case s.MustPass():
		return "accepted"
	case len(required) == 1 && standardFolders[required[0]] != "" && len(kattisWords(s.Permitted)) == 2:
		return standardFolders[required[0]]
	case len(required) > 0:
		return "rejected"
	}
	return "borderline"
}

func solutionName(i int, s spec.Solution) string {
	return fmt.Sprintf("%02d-%s", i+1, unsafeInName.ReplaceAllString(strings.TrimSuffix(path.Base(s.Path), path.Ext(s.Path)), "_"))
}

func (w *writer) writeSolutions() {
	expectations := map[string]map[string]any{}
	for i, s := range w.Solutions {
		if len(s.Program.Files) == 0 {
			continue
		}
		// A folder of its own keeps file names, which matter to Java, and keeps them apart.
		name := folderFor(s) + "/" + solutionName(i, s)
		w.files("submissions/"+name, s.Program.Files)
		entry := map[string]any{}
		if s.Program.Language != "" {
			entry["language"] = s.Program.Language
		}
		if s.Entry != "" {
			entry["entrypoint"] = s.Entry
		}
		if s.Skipped == "" && !s.MustPass() {
			entry["permitted"] = kattisWords(s.Permitted)
			if required := kattisWords(s.Required); len(required) > 0 {
				entry["required"] = required
			}
		}
		if len(entry) > 0 {
			expectations[name] = entry
		}
	}
	if len(expectations) > 0 {
		w.yaml(expectationsFile, expectations)
	}
}
