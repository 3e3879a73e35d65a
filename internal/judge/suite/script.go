package suite

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"podium/internal/judge/report"
	"podium/internal/judge/sandbox"
	"podium/internal/judge/workdir"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// anonymousMetadata has what scripts commonly read. A worker knows no student and no due time.
const anonymousMetadata = `{"id": 1, "created_at": "2000-01-01T00:00:00.000000+00:00", "submission_method": "upload",
"assignment": {"id": 1, "course_id": 1, "title": "", "total_points": "100.0", "group_size": null, "group_submission": false,
"release_date": "2000-01-01T00:00:00.000000+00:00", "due_date": "2100-01-01T00:00:00.000000+00:00", "late_due_date": null},
"users": [{"id": 1, "email": "student@example.com", "name": "Student"}], "previous_submissions": []}`

func (r *run) ownCommand(ctx context.Context) error {
	reportName := r.hideReport(r.Report)
	if err := workdir.WriteFiles(r.seed, r.merged()); err != nil {
		return err
	}
	err := r.runScript(ctx, r.Command, reportName, r.Report)
	r.result.Message = strings.TrimSpace(r.result.Message + "\n" + r.result.Log)
	return err
}

// gradescope keeps what the script prints from the student, as Gradescope does.
func (r *run) gradescope(ctx context.Context) error {
	const usualReport = "results/results.json"
	reportName := r.hideReport(usualReport)
	files := []job.File{{Name: "submission_metadata.json", Content: []byte(anonymousMetadata)}}
	for _, file := range r.Project {
		if file.Name == spec.GradescopeScript {
			files = append(files, file)
		}
		files = append(files, job.File{Name: path.Join("source", file.Name), Content: file.Content})
	}
	for _, file := range r.HandIn {
		files = append(files, job.File{Name: path.Join("submission", file.Name), Content: file.Content})
	}
	if err := workdir.WriteFiles(r.seed, files); err != nil {
		return err
	}
	if err := workdir.MakeFolder(filepath.Join(r.seed, path.Dir(usualReport))); err != nil {
		return err
	}
	return r.runScript(ctx, "cd "+sandbox.WorkLink+" && exec ./"+spec.GradescopeScript, reportName, usualReport)
}

// hideReport gives the report a secret name wherever the command or a script of the teacher's names it, and returns the
// name under which it is then written.
func (r *run) hideReport(name string) string {
	usual := path.Base(name)
	if name == "" || r.KeepsReportName || strings.Contains(name, "*") {
		return name
	}
	hidden := r.secret + "-" + usual
	found := strings.Contains(r.Command, usual)
	r.Command, r.Project = strings.ReplaceAll(r.Command, usual, hidden), slices.Clone(r.Project)
	for i, file := range r.Project {
		if bytes.Contains(file.Content, []byte(usual)) && utf8.Valid(file.Content) && !endingIn(".md", ".txt", ".rst", ".html")(file) &&
			!strings.HasPrefix(path.Base(file.Name), ".") {
			r.Project[i].Content, found = bytes.ReplaceAll(file.Content, []byte(usual), []byte(hidden)), true
		}
	}
	if !found {
		return name
	}
	return path.Join(path.Dir(name), hidden)
}

func (r *run) runScript(ctx context.Context, script, reportName, usualName string) error {
	command := r.command(r.Limits)
	command.Args, command.MayTrace = []string{"/bin/sh", "-c", script}, true
	var reports [][]byte
	var misnamed bool
	if reportName == "" {
		command.ReadStdout = func(stdout io.Reader) error {
			content, err := io.ReadAll(io.LimitReader(stdout, report.MaxBytes))
			reports = append(reports, content)
			return err
		}
	} else {
		command.Inspect = func(files fs.FS) error {
			reports = readReports(files, reportName)
			misnamed = len(reports) == 0 && len(readReports(files, usualName)) > 0
			return nil
		}
	}
	outcome, err := r.Box.Run(ctx, command)
	if err != nil {
		return err
	}
	r.count(outcome)
	r.result.Longest, r.result.Log = outcome.CPU, shortened(strings.ReplaceAll(string(outcome.Stderr), r.secret+"-", ""))
	if misnamed {
		r.result.Log = locale.Say("The report was written under its usual name, and not under the secret one. If a library of yours writes it, "+
			"tick \"Keep the report's name\".").String() + "\n" + r.result.Log
	}
	for _, content := range reports {
		read, err := report.Read(content)
		if err != nil {
			read.Message = err.Error()
		}
		for _, line := range read.Lines {
			r.result.Lines = append(r.result.Lines, Line{Line: line})
		}
		r.result.Total, r.result.Message = read.Total, cmp.Or(r.result.Message, read.Message)
	}
	if outcome.Exceeded != "" || len(r.result.Lines) == 0 && r.result.Total == nil && !outcome.Succeeded() {
		outcome.Stderr = nil
		r.result.Died = &outcome
	}
	return nil
}

func readReports(files fs.FS, pattern string) (reports [][]byte) {
	names, _ := fs.Glob(files, pattern) // A malformed pattern matches nothing.
	room := int64(report.MaxBytes)
	for _, name := range names {
		if file, _, found := workdir.OpenRegular(files, name); found {
			content, _ := io.ReadAll(io.LimitReader(file, room)) // What was read is parsed, and fails there.
			_ = file.Close()
			reports, room = append(reports, content), room-int64(len(content))
		}
	}
	return reports
}
