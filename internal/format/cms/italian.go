package cms

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podium/internal/format/draft"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
)

const (
	taskFile = "task.yaml"
	genFile  = "gen/GEN"
)

// taskSettings is task.yaml. Old tasks have its keys in Italian.
type taskSettings struct {
	Name, Title     string
	ShortName       string `yaml:"nome_breve"`
	LongName        string `yaml:"nome"`
	TimeLimit       string `yaml:"time_limit"`
	MemoryLimit     string `yaml:"memory_limit"`
	Timeout         string
	Memlimit        string
	Infile, Outfile *string
	Count           int    `yaml:"n_input"`
	TotalValue      string `yaml:"total_value"`
	OutputOnly      bool   `yaml:"output_only"`
	Processes       int    `yaml:"num_processes"`
	UserIO          string `yaml:"user_io"`
	Precision       int    `yaml:"score_precision"`
	ScoreType       string `yaml:"score_type"`
	ScoreParameters any    `yaml:"score_type_parameters"`
	Language        string `yaml:"primary_language"`
	MixedOutputs    string `yaml:"output_only_testcases"`

	Unread map[string]any `yaml:",inline"`
}

type italian struct {
	task
	settings taskSettings
}

var italianKeys = regexp.MustCompile(`(?m)^\W*(name|nome_breve)\W*:`)

// IsItalian reports whether the folder is a task in the Italian layout.
func IsItalian(t *tree.Tree) bool {
	head, err := t.Head(taskFile, 64<<10)
	return err == nil && italianKeys.Match(head) && (t.IsDir("input") || t.IsFile(genFile))
}

// ReadItalian reads one task.
func ReadItalian(from *tree.Tree, into *blob.Dir) (spec.Package, error) {
	r := &italian{task: start(from, into)}
	r.YAML(taskFile, &r.settings)
	s := r.settings
	r.Slug, r.Title = cmp.Or(s.Name, s.ShortName), cmp.Or(s.Title, s.LongName)
	r.Revision.Precision = new(min(s.Precision, 4))
	for key := range s.Unread {
		if strings.HasPrefix(key, "token_") {
			delete(s.Unread, key)
		}
	}
	r.WarnUnread(taskFile, s.Unread, "public_testcases", "risultati", "version", "feedback_level", "score_mode", "difficulty", "syllabuslevel")
	r.readKind()
	r.readTests()
	r.publishInputs()
	r.AttachFolder("att")
	r.readStatements()
	r.readSolutions()
	return r.Finish()
}

func (r *italian) readKind() {
	s := r.settings
	r.setChecker(r.find("check/checker", "cor/correttore"))
	if s.OutputOnly {
		r.makeOutputOnly()
		return
	}
	if s.MixedOutputs != "" {
		r.Unsupported("output_only_testcases")
	}
	r.Revision.Limits.TimeMS = r.Quantity(taskFile, "time_limit", cmp.Or(s.TimeLimit, s.Timeout), 1000)
	r.Revision.Limits.MemoryKB = r.Quantity(taskFile, "memory_limit", cmp.Or(s.MemoryLimit, s.Memlimit), 1024)
	if manager := r.find("check/manager", "cor/manager"); manager != "" {
		hasStub := r.addGraders("sol", "stub")
		r.setManager(manager, s.Processes, s.UserIO == "fifo_io" || hasStub && s.UserIO != "std_io")
		return
	}
	r.addGraders("sol", "grader")
	r.Revision.InputFile, r.Revision.OutputFile = *cmp.Or(s.Infile, new("input.txt")), *cmp.Or(s.Outfile, new("output.txt"))
}

// genLine is one test of GEN.
type genLine struct {
	args   []string
	copied string
	// subtask counts from 1, and is 0 where there are none.
	subtask int
}

func (r *italian) readGEN() (lines []genLine, groups []group) {
	if !r.Tree.IsFile(genFile) {
		return make([]genLine, min(max(r.settings.Count, 0), spec.MaxTests+1)), nil
	}
	for text := range strings.Lines(r.Text(genFile)) {
		command, comment, _ := strings.Cut(text, "#")
		line := genLine{args: strings.Fields(command), subtask: len(groups)}
		if points, starts := strings.CutPrefix(strings.TrimSpace(comment), "ST:"); starts {
			subtask := spec.Subtask{Name: strconv.Itoa(len(groups) + 1), Points: r.Points(genFile, "ST", points), Aggregate: spec.Min}
			groups = append(groups, group{Subtask: subtask})
		} else if name, copies := strings.CutPrefix(strings.TrimSpace(comment), "COPY:"); copies {
			line.copied = path.Clean(strings.TrimSpace(name))
		}
		if len(line.args) == 0 && line.copied == "" {
			continue
		}
		if len(groups) > 0 {
			groups[len(groups)-1].tests = append(groups[len(groups)-1].tests, len(lines))
		}
		lines = append(lines, line)
	}
	return lines, groups
}

func (r *italian) readTests() {
	lines, groups := r.readGEN()
	tests := make([]spec.Test, len(lines))
	for i := 0; i < len(lines) && !r.Failed(); i++ {
		tests[i] = r.readTest(i, lines[i])
	}
	switch {
	case r.Failed():
		return
	case r.settings.ScoreType != "" && r.settings.ScoreParameters != nil:
		groups = r.statedGroups(tests)
	case groups == nil:
		groups = wholeGroup(r.Points(taskFile, "total_value", cmp.Or(r.settings.TotalValue, "100")), len(tests))
	}
	r.arrange(tests, groups)
	if name := r.find("gen/validator", "gen/valida"); name != "" {
		validator := spec.Validator{Path: name, Convention: spec.CMS, Program: r.Tool(name), Args: map[string][]string{}}
		for i, line := range lines {
			if line.subtask > 0 {
				validator.Args[tests[i].Name] = []string{strconv.Itoa(line.subtask)}
			}
		}
		r.AddValidator(validator)
	}
}

// readTest gives a test that has not been made yet its recipe.
func (r *italian) readTest(i int, line genLine) spec.Test {
	test, recipe := spec.Test{Name: fmt.Sprintf("%03d", i)}, spec.Recipe{}
	if r.settings.OutputOnly {
		test.Name = "output_" + test.Name
	}
	input, answer := fmt.Sprintf("input/input%d.txt", i), fmt.Sprintf("output/output%d.txt", i)
	switch generator := r.find("gen/generator", "gen/generatore"); { //nolint:misspell // It is Italian.
	case !r.Tree.IsFile(input) && line.copied != "":
		test.Input = r.TestFile(line.copied)
	case !r.Tree.IsFile(input) && generator != "" && line.args != nil:
		recipe.Generator, recipe.Args, test.Recipe = r.Generator(generator, r.Tool), line.args, &recipe
	default:
		test.Input = r.TestFile(input)
	}
	switch solution := r.find("sol/solution", "sol/soluzione"); {
	case !r.Tree.IsFile(answer) && r.Revision.Interactor != nil:
		test.Answer = r.Put(nil)
	case !r.Tree.IsFile(answer) && solution != "":
		recipe.Solution, test.Recipe = r.Generator(solution, r.Program), &recipe
	default:
		test.Answer = r.TestFile(answer)
	}
	return test
}

var groupAggregates = map[string]spec.Aggregate{"GroupMin": spec.Min, "GroupMul": spec.Product, "GroupThreshold": spec.Threshold}

// statedGroups reads score_type. A group's parameters are its points, its tests and perhaps a threshold.
func (r *italian) statedGroups(tests []spec.Test) (groups []group) {
	s := r.settings
	number := func(value any) spec.Score { return r.Points(taskFile, "score_type_parameters", fmt.Sprint(value)) }
	if s.ScoreType == "Sum" {
		return wholeGroup(number(s.ScoreParameters)*spec.Score(len(tests)), len(tests))
	}
	listed, _ := s.ScoreParameters.([]any)
	if groupAggregates[s.ScoreType] == "" {
		r.Unsupported("score_type: " + s.ScoreType)
	}
	next := 0
	for i, entry := range listed[:min(len(listed), spec.MaxSubtasks+1)] {
		parameters, _ := entry.([]any)
		if named, isMap := entry.(map[string]any); isMap {
			parameters = []any{named["max_score"], named["testcases"], named["threshold"]}
		}
		g := group{Subtask: spec.Subtask{Name: strconv.Itoa(i + 1), Aggregate: groupAggregates[s.ScoreType]}}
		if len(parameters) < 2 || g.Aggregate == spec.Threshold && len(parameters) < 3 {
			r.BadValue(taskFile, "score_type_parameters", fmt.Sprint(entry))
			return nil
		}
		g.Points = number(parameters[0])
		if g.Aggregate == spec.Threshold {
			g.Threshold, _ = strconv.ParseFloat(fmt.Sprint(parameters[2]), 64) // Validation refuses 0.
		}
		pattern, _ := regexp.Compile(fmt.Sprintf("^(?:%v)", parameters[1])) // One that is broken matches nothing.
		for place := range tests {
			name, belongs := fmt.Sprintf("%03d", place), false
			switch chosen := parameters[1].(type) {
			case int:
				belongs = next <= place && place < next+chosen
			case string:
				belongs = pattern != nil && pattern.MatchString(name)
			case []any:
				belongs = slices.Contains(chosen, any(name))
			}
			if belongs {
				g.tests = append(g.tests, place)
			}
		}
		groups, next = append(groups, g), next+len(g.tests)
	}
	return groups
}

var languageNames = map[string]string{
	"english": "en", "italian": "it", "german": "de", "french": "fr", "spanish": "es", "russian": "ru", "chinese": "zh", "japanese": "ja",
	"portuguese": "pt", "polish": "pl", "romanian": "ro", "hungarian": "hu", "dutch": "nl", "korean": "ko", "turkish": "tr",
}

func (r *italian) readStatements() {
	for _, folder := range []string{"statement", "testo"} {
		for _, name := range r.Tree.List(folder) {
			language := languageNames[stem(name)]
			if stem(name) == folder {
				language = cmp.Or(r.settings.Language, "it")
			}
			if language != "" && path.Ext(name) == ".pdf" {
				r.Statement(language).PDF = new(r.Blob(path.Join(folder, name)))
			}
		}
	}
}

// readSolutions expects the model to pass. The layout says nothing of the others.
func (r *italian) readSolutions() {
	for _, name := range r.Tree.List("sol") {
		if languages[path.Ext(name)] == "" || slices.Contains([]string{"grader", "stub"}, stem(name)) ||
			strings.HasPrefix(name, "template") || strings.HasSuffix(name, "lib.pas") || r.settings.OutputOnly {
			continue
		}
		solution := spec.Solution{Path: "sol/" + name, Program: r.Program("sol/" + name), Expected: "any", Permitted: draft.PassOr(draft.Failure)}
		if stem(name) == "solution" || stem(name) == "soluzione" {
			solution.Expected, solution.Permitted = "accepted", draft.PassOr()
		}
		r.Solutions = append(r.Solutions, solution)
	}
}
