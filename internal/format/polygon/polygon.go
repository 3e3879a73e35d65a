// Package polygon reads the packages of Codeforces Polygon. It runs nothing: the tests and answers
// that a standard package lacks get recipes.
package polygon

import (
	"cmp"
	"encoding/xml"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/format/draft"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

const descriptorFile = "problem.xml"

// descriptor is problem.xml.
type descriptor struct {
	ShortName string `xml:"short-name,attr"`
	Names     []struct {
		Language string `xml:"language,attr"`
		Value    string `xml:"value,attr"`
	} `xml:"names>name"`
	Statements []file `xml:"statements>statement"`
	Tutorials  []file `xml:"tutorials>tutorial"`
	Judging    struct {
		InputFile  string    `xml:"input-file,attr"`
		OutputFile string    `xml:"output-file,attr"`
		RunCount   int       `xml:"run-count,attr"`
		InPercent  bool      `xml:"treat-points-from-checker-as-percent,attr"`
		Testsets   []testset `xml:"testset"`
	} `xml:"judging"`
	Resources   []file  `xml:"files>resources>file"`
	Checker     *asset  `xml:"assets>checker"`
	Interactor  *asset  `xml:"assets>interactor"`
	Solutions   []asset `xml:"assets>solutions>solution"`
	Validators  []asset `xml:"assets>validators>validator"`
	Executables []asset `xml:"files>executables>executable"`
	Tags        []struct {
		Value string `xml:"value,attr"`
	} `xml:"tags>tag"`
}

type file struct {
	Path     string `xml:"path,attr"`
	Type     string `xml:"type,attr"`
	Language string `xml:"language,attr"`
	// ForTypes and Assets mark a resource that is built with solutions.
	ForTypes string `xml:"for-types,attr"`
	Assets   []struct {
		Name string `xml:"name,attr"`
	} `xml:"assets>asset"`
}

type asset struct {
	Tag    string `xml:"tag,attr"`
	Source file   `xml:"source"`
}

type reader struct {
	*draft.Draft
	problem descriptor
	// validatorArgs tells validators of each test's group.
	validatorArgs map[string][]string
}

// Detect reports whether the folder is a Polygon package. An FPS file may be named problem.xml too.
func Detect(t *tree.Tree) bool {
	head, err := t.Head(descriptorFile, 4<<10)
	return t.IsFile(descriptorFile) && (err != nil || !strings.Contains(strings.ReplaceAll(string(head), "\x00", ""), "<fps"))
}

// Read reads one package.
func Read(from *tree.Tree, into *blob.Dir) (spec.Package, error) {
	r := &reader{Draft: draft.New(from, into), validatorArgs: map[string][]string{}}
	decoder := xml.NewDecoder(strings.NewReader(r.Text(descriptorFile)))
	// Text has decoded the file already, whatever its first line says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	if err := decoder.Decode(&r.problem); err != nil {
		r.Fail(fault.Invalid("invalid_xml", "%s is not valid XML: %s.", from.Path(descriptorFile), err.Error()))
	}
	r.Slug = r.problem.ShortName
	for _, tag := range r.problem.Tags {
		r.Tags = append(r.Tags, tag.Value)
	}
	r.readJudging()
	r.readTests()
	r.readPointScale()
	r.readGraders()
	r.readStatements()
	for _, tutorial := range r.problem.Tutorials {
		if tutorial.Type != "text/html" {
			r.KeepEditorial("statements", strings.TrimPrefix(tutorial.Path, "statements/"))
		}
	}
	r.readSolutions()
	r.readValidators()
	return r.Finish()
}

func (r *reader) readJudging() {
	judging := r.problem.Judging
	if judging.RunCount > 1 {
		r.Unsupported("run-count")
	}
	if r.problem.Checker != nil {
		r.Revision.Checker = spec.Checker{Convention: spec.Testlib, Program: new(r.juryProgram(r.problem.Checker.Source))}
	} else {
		r.Revision.Checker = spec.Checker{Convention: spec.Tokens}
		r.Warn("The package has no checker, so outputs are compared token by token.")
	}
	if r.problem.Interactor != nil {
		r.Revision.Kind = spec.Interactive
		program := r.juryProgram(r.problem.Interactor.Source)
		r.Revision.Interactor = &spec.Interactor{Convention: spec.Testlib, Program: program, DecidedBy: spec.ByChecker}
		return
	}
	if judging.InputFile != "stdin" {
		r.Revision.InputFile = judging.InputFile
	}
	if judging.OutputFile != "stdout" {
		r.Revision.OutputFile = judging.OutputFile
	}
}

var givesPoints = regexp.MustCompile(`(?i)quitp|points`)

// readPointScale leaves it unset where no program gives points, so that any worker can judge the problem.
func (r *reader) readPointScale() {
	checker, interactor := &r.Revision.Checker, r.Revision.Interactor
	switch {
	case (checker.Program == nil || !r.Mentions(*checker.Program, givesPoints)) &&
		(interactor == nil || !r.Mentions(interactor.Program, givesPoints)):
	case r.problem.Judging.InPercent:
		checker.Points = spec.AsPercent
	case len(r.Revision.Subtasks) > 0:
		checker.Points = spec.AsPoints
	}
}

func (r *reader) program(source file) spec.Program {
	if !r.Tree.IsFile(source.Path) {
		// Opening it refuses the package by its name.
		r.Blob(cmp.Or(source.Path, "source"))
		return spec.Program{}
	}
	program := r.Program(source.Path)
	switch {
	case strings.HasPrefix(source.Type, "python.2"), strings.HasPrefix(source.Type, "python.pypy2"):
		program.Language = "python2"
	case strings.HasPrefix(source.Type, "python."):
		program.Language = ""
	}
	return program
}

// juryProgram gives a C++ program the package's headers, testlib.h among them.
func (r *reader) juryProgram(source file) spec.Program {
	program := r.program(source)
	for _, resource := range r.problem.Resources {
		if strings.HasPrefix(source.Type, "cpp") && slices.Contains([]string{".h", ".hpp"}, path.Ext(resource.Path)) &&
			r.Tree.IsFile(resource.Path) {
			r.AddFile(&program, resource.Path)
		}
	}
	return program
}

var graderLanguages = map[string]string{
	"c":      "c",
	"cpp":    "cpp",
	"java":   "java",
	"python": "python3",
	"go":     "go",
	"rust":   "rust",
	"kotlin": "kotlin",
	"pas":    "pascal",
	"csharp": "csharp",
}

func (r *reader) readGraders() {
	for _, resource := range r.problem.Resources {
		for _, asset := range resource.Assets {
			if asset.Name != "solution" {
				continue
			}
			for types := range strings.SplitSeq(resource.ForTypes, ";") {
				family, _, _ := strings.Cut(types, ".")
				language, known := graderLanguages[strings.TrimRight(family, "0123456789*")]
				if !known {
					r.Warn("%s is meant for %q, which is not a language of Podium's.", resource.Path, types)
					continue
				}
				r.EditHarness(language, func(h *spec.Harness) {
					grader := spec.Program{Files: h.Files}
					r.AddFile(&grader, resource.Path)
					h.Files = grader.Files
				})
			}
		}
	}
}

var memory = []spec.Verdict{spec.MemoryLimit}

// expectations gives the required and permitted verdicts of each tag.
var expectations = map[string][2][]spec.Verdict{
	"main":                            {nil, draft.PassOr()},
	"accepted":                        {nil, draft.PassOr()},
	"rejected":                        {draft.Failure, draft.PassOr(draft.Failure)},
	"wrong-answer":                    {draft.Wrong, draft.PassOr(draft.Wrong)},
	"presentation-error":              {draft.Wrong, draft.PassOr(draft.Wrong)},
	"time-limit-exceeded":             {draft.Slow, draft.PassOr(draft.Slow)},
	"time-limit-exceeded-or-accepted": {nil, draft.PassOr(draft.Slow)},
	"memory-limit-exceeded":           {draft.Crashed, draft.PassOr(draft.Crashed)},
	"time-limit-exceeded-or-memory-limit-exceeded": {slices.Concat(draft.Slow, memory), draft.PassOr(draft.Slow, memory)},
}

func (r *reader) readSolutions() {
	for _, stated := range r.problem.Solutions {
		solution := spec.Solution{Path: stated.Source.Path, Program: r.program(stated.Source), Expected: stated.Tag}
		expected, known := expectations[stated.Tag]
		solution.Required, solution.Permitted = expected[0], expected[1]
		if !known {
			solution.Skipped = "the tag " + stated.Tag + " states no expected verdict"
		}
		r.Solutions = append(r.Solutions, solution)
	}
}
