package cms

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/format/draft"
	"podium/internal/format/jsonfile"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
)

const problemFile = "problem.json"

type problemSettings struct {
	Code, Name  string
	TimeLimit   json.Number `json:"time_limit"`
	MemoryLimit json.Number `json:"memory_limit"`
	Precision   *int        `json:"score_precision"`
	Type        string      `json:"task_type"`
	// Parameters is JSON once more.
	Parameters string `json:"task_type_params"`
}

type tps struct {
	task
	settings problemSettings
}

// IsTPS reports whether the folder is what TPS exports for CMS.
func IsTPS(t *tree.Tree) bool {
	head, err := t.Head(problemFile, 64<<10)
	return err == nil && strings.Contains(string(head), `"task_type"`) && strings.Contains(string(head), `"code"`)
}

// ReadTPS reads one task.
func ReadTPS(from *tree.Tree, into *blob.Dir) (spec.Package, error) { return readTPS(from, into, nil) }

// readTPS calls more, unless it is nil, before it finishes.
func readTPS(from *tree.Tree, into *blob.Dir, more func(task)) (spec.Package, error) {
	r := &tps{task: start(from, into)}
	r.readJSON(problemFile, &r.settings)
	r.Slug, r.Title = r.settings.Code, r.settings.Name
	r.Revision.Precision = new(min(*cmp.Or(r.settings.Precision, new(2)), 4))
	r.readKind()
	r.readTests()
	r.publishInputs()
	r.AttachFolder("attachments")
	r.addStatements(from)
	r.readSolutions()
	if more != nil {
		more(r.task)
	}
	return r.Finish()
}

func (r *tps) readJSON(name string, into any) {
	r.Fail(jsonfile.Read(r.Tree, name, func(data []byte) error { return json.Unmarshal(data, into) }))
}

// opensArgument tells the stubs of the years in which pipes were named from those that use the standard streams.
var opensArgument = regexp.MustCompile(`(fopen|FileInputStream|ifstream\s+\w+)\s*\(\s*arg[sv]\[`)

func (r *tps) readKind() {
	kind := strings.ToLower(r.settings.Type)
	var stated map[string]any
	if r.settings.Parameters != "" && json.Unmarshal([]byte(r.settings.Parameters), &stated) != nil {
		r.BadValue(problemFile, "task_type_params", r.settings.Parameters)
	}
	parameter := func(name string) string {
		for key, value := range stated {
			if strings.EqualFold(key, "task_type_parameters_"+kind+"_"+name) {
				return fmt.Sprint(value)
			}
		}
		return ""
	}
	r.setChecker(r.find("checker/checker"))
	if kind == "outputonly" {
		r.makeOutputOnly()
		return
	}
	r.Revision.Limits.TimeMS = r.Quantity(problemFile, "time_limit", r.settings.TimeLimit.String(), 1000)
	r.Revision.Limits.MemoryKB = r.Quantity(problemFile, "memory_limit", r.settings.MemoryLimit.String(), 1.0/1024)
	switch kind {
	case "batch":
		r.Revision.InputFile, r.Revision.OutputFile = parameter("io_0_inputfile"), parameter("io_1_outputfile")
		if parameter("compilation") != "alone" {
			r.addGraders("graders", "grader")
		}
	case "twosteps":
		r.Revision.Kind = spec.TwoSteps
		r.addGraders("graders", "manager")
	case "communication":
		r.addGraders("graders", "stub", "grader")
		fifos := parameter("user_io") == "fifo_io"
		for _, harness := range r.Revision.Harness {
			fifos = fifos || parameter("user_io") == "" && r.Mentions(spec.Program{Files: harness.Files}, opensArgument)
		}
		processes := r.Quantity(problemFile, "num_processes", cmp.Or(parameter("num_processes"), "1"), 1)
		r.setManager(cmp.Or(r.find("graders/manager"), "graders/manager.cpp"), int(processes), fifos)
	default:
		r.Unsupported("task_type: " + r.settings.Type)
	}
}

// readTests shows no test as a sample, since the inputs hold the secret by which a grader knows them.
func (r *tps) readTests() {
	var tests []spec.Test
	places := map[string]int{}
	for _, name := range r.Tree.List("tests") {
		if path.Ext(name) != ".in" || r.Failed() {
			continue
		}
		test := r.Test(stem(name), "tests/"+name, "tests/"+stem(name)+".out")
		if r.Revision.Kind.Traits().TakesOutputs() {
			test.Name = "output_" + test.Name
		}
		places[stem(name)], tests = len(tests), append(tests, test)
	}
	var groups []group
	for _, name := range r.Tree.List("subtasks") {
		var stated struct {
			Score     json.Number
			Testcases []string
			Regex     string
		}
		file := "subtasks/" + name
		r.readJSON(file, &stated)
		g := group{Subtask: spec.Subtask{Name: stem(name), Points: r.Points(file, "score", stated.Score.String()), Aggregate: spec.Min}}
		if stated.Testcases == nil {
			r.Unsupported("regex (" + file + ")")
		}
		for _, test := range stated.Testcases {
			if _, known := places[test]; !known {
				// Opening it refuses the package by its name.
				r.Blob("tests/" + test + ".in")
				return
			}
			g.tests = append(g.tests, places[test])
		}
		groups = append(groups, g)
	}
	if groups == nil {
		groups = wholeGroup(spec.FullScore, len(tests))
	}
	r.arrange(tests, groups)
}

// addStatements takes the PDFs in a folder's statements/, which are named by their languages.
func (t task) addStatements(from *tree.Tree) {
	for _, name := range from.List("statements") {
		if path.Ext(name) == ".pdf" {
			t.Statement(strings.ReplaceAll(stem(name), "_", "-")).PDF = new(t.storeFrom(from, "statements/"+name))
		}
	}
}

// storeFrom stores a file that may lie outside the export.
func (t task) storeFrom(from *tree.Tree, name string) spec.Blob {
	file, err := from.Open(name)
	if err != nil {
		t.Fail(err)
		return spec.Blob{}
	}
	defer file.Close()
	return t.Stream(file)
}

// required holds the verdicts of which the solutions in each folder must get one. They may get any other too, since the
// export does not keep what TPS expects on each subtask.
var required = map[string][]spec.Verdict{
	"incorrect": draft.Wrong, "time_limit": draft.Slow, "memory_limit": draft.Crashed, "runtime_error": draft.Crashed,
	"failed": draft.Failure, "protocol_violation": draft.Failure, "time_limit_and_runtime_error": slices.Concat(draft.Slow, draft.Crashed),
}

var forSubtasks = regexp.MustCompile(`(?i)sub(task)?s?[_-]?\d`)

func (r *tps) readSolutions() {
	for _, folder := range r.Tree.List("solutions") {
		for _, name := range r.Tree.List("solutions/" + folder) {
			full := path.Join("solutions", folder, name)
			solution := spec.Solution{Path: full, Program: r.Program(full), Expected: folder, Required: required[folder]}
			solution.Permitted = draft.PassOr(draft.Failure)
			switch {
			case folder == "partially_correct" || folder == "correct" && forSubtasks.MatchString(name):
				solution.Partial = true
			case folder == "correct" || folder == "model_solution":
				solution.Permitted = draft.PassOr()
			case solution.Required == nil:
				solution.Skipped = "the folder " + folder + " states no expected verdict"
			}
			if r.Revision.Kind.Traits().TakesOutputs() && !tree.IsArchive(name) {
				solution.Skipped = "not a set of outputs"
			}
			r.Solutions = append(r.Solutions, solution)
		}
	}
}

func publishedZip(t *tree.Tree) string {
	names := t.List("")
	if at := slices.IndexFunc(names, func(name string) bool { return strings.Contains(name, "-CMS.") && tree.IsArchive(name) }); at >= 0 {
		return names[at]
	}
	return ""
}

// IsPublished reports whether the folder is a task as IOI publishes it: the export in a zip, and its statements beside that.
func IsPublished(t *tree.Tree) bool { return publishedZip(t) != "" && t.IsDir("statements") }

// ReadPublished reads one task.
func ReadPublished(from *tree.Tree, into *blob.Dir) (pack spec.Package, err error) {
	err = from.VisitZip(publishedZip(from), func(inner *tree.Tree) (err error) {
		if names := inner.List(""); len(names) == 1 && inner.IsDir(names[0]) {
			inner = inner.Sub(names[0])
		}
		pack, err = readTPS(inner, into, func(t task) {
			t.addStatements(from)
			for _, name := range from.List("") {
				if strings.HasSuffix(name, "editorial.pdf") {
					t.Editorial = append(t.Editorial, spec.File{Name: name, Blob: t.storeFrom(from, name)})
				}
			}
		})
		return err
	})
	return pack, err
}
