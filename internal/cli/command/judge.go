package command

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"podium/internal/format/outputs"
	"podium/internal/judge/judge"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

func init() {
	register("judge", "Judge one solution against a package, with no server.", &judgeCommand{})
}

type judgeCommand struct {
	Package string `arg:"" help:"A folder or zip in any supported format." type:"path"`
	Source  string `arg:"" help:"The solution: a file, whose extension names the language, or a folder of files." type:"path"`

	Language string `help:"The language's id, if the extension does not tell." placeholder:"ID"`
	AllTests bool   `help:"Run every test, even those that can no longer change the result."`
	JSON     bool   `help:"Print the result as JSON."`
	packageFlags
}

func (c *judgeCommand) Run(ctx context.Context) error {
	files, err := readSolution(c.Source)
	if err != nil {
		return err
	}
	local, packages, err := c.open(ctx, c.Package, 1, c.Source)
	if err != nil {
		return err
	}
	defer local.close()
	if len(packages) > 1 {
		return fault.Invalid("problem_not_chosen", "%s holds %d problems. Choose one with --problem: %s.", c.Package, len(packages),
			slugsOf(packages))
	}
	pkg := packages[0]
	if files, err = outputs.Unzip(files, c.names(), pkg.Revision); err != nil {
		return err
	}
	if err := local.generate(ctx, &pkg); err != nil {
		return err
	}
	if pkg.Revision, err = local.Listed(ctx, pkg, local.blobs); err != nil {
		return err
	}
	work := job.Job{
		Revision:      pkg.Revision,
		Language:      c.Language,
		Files:         files,
		StopAtFailure: len(pkg.Revision.Subtasks) == 0,
		EveryTest:     c.AllTests,
	}
	var result job.Result
	if work.Revision.Limits.TimeMS, err = local.TimeLimit(ctx, pkg, local.blobs); err == nil {
		result, err = local.Run(ctx, work, local.blobs)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		result = job.Result{Verdict: spec.SystemError}
	}
	if c.JSON {
		return errors.Join(err, printJSON(struct {
			job.Result
			TimeLimitMS int64 `json:"time_limit_ms"`
		}{result, work.Revision.Limits.TimeMS}))
	}
	if len(result.Found) > 0 {
		work.Revision = work.Revision.WithList(result.Found)
	}
	return errors.Join(err, printJudgement(work.Revision, result))
}

// readSolution reads a file, or all the files in a folder.
func readSolution(path string) ([]job.File, error) {
	root, start := filepath.Dir(path), filepath.Base(path)
	if info, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("reading the solution: %w", err)
	} else if info.IsDir() {
		root, start = path, "."
	}
	var files []job.File
	folder := os.DirFS(root)
	err := fs.WalkDir(folder, start, func(name string, entry fs.DirEntry, err error) error {
		hidden := name != start && strings.HasPrefix(filepath.Base(name), ".")
		switch {
		case err == nil && hidden && entry.IsDir():
			return fs.SkipDir
		case err != nil || hidden || entry.IsDir():
			return err
		}
		content, err := fs.ReadFile(folder, name)
		files = append(files, job.File{Name: name, Content: content})
		return err
	})
	judge.EntryFirst(files, "")
	return files, err
}

func printJudgement(revision spec.Revision, result job.Result) error {
	if result.CompilerMessage != "" {
		fmt.Println(printable(result.CompilerMessage))
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, test := range result.Tests {
		note := ""
		if test.Verdict != spec.Accepted {
			note = oneLine(test.JuryMessage)
		}
		fmt.Fprintf(table, "%s\t%s\t%d ms\t%d KB\t%s\n", oneLine(test.Name), test.Verdict, test.TimeMS, test.MemoryKB, note)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for i, score := range result.Subtasks {
		fmt.Printf("Subtask %s: %s of %s\n", oneLine(revision.Subtasks[i].Name), score, revision.Subtasks[i].Points)
	}
	_, err := fmt.Printf("%s, score %s, %d ms (limit %d ms), %d KB\n", result.Verdict, result.Score, result.TimeMS, revision.Limits.TimeMS,
		result.MemoryKB)
	return err
}
