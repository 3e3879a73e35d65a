package kattis

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"podium/internal/format/bapc"
	"podium/internal/format/draft"
	"podium/internal/model/spec"
)

const (
	legacyGroupFile = "testdata.yaml"
	groupFile       = "test_group.yaml"
)

// inherited are the settings that a group passes down, key by key.
type inherited struct {
	ValidatorFlags string        `yaml:"output_validator_flags"`
	ValidatorArgs  draft.Strings `yaml:"output_validator_args"`
	Args           draft.Strings `yaml:"args"`
	InputFlags     validatorArgs `yaml:"input_validator_flags"`
	InputArgs      validatorArgs `yaml:"input_validator_args"`
	OnReject       string        `yaml:"on_reject"`
	Grading        string        `yaml:"grading"`
	GraderFlags    string        `yaml:"grader_flags"`
	AcceptScore    string        `yaml:"accept_score"`
	RejectScore    string        `yaml:"reject_score"`
	Range          string        `yaml:"range"`
}

type groupSettings struct {
	Inherited   inherited     `yaml:",inline"`
	MaxScore    string        `yaml:"max_score"`
	Aggregation string        `yaml:"score_aggregation"`
	RequirePass draft.Strings `yaml:"require_pass"`
	Scoring     *draftScoring
	Unread      map[string]any `yaml:",inline"`
}

// group is a folder under data. Its tests are indexes into the revision's.
type group struct {
	groupSettings
	// name is its path under data.
	name string
	// file is its own file of settings, if it has one.
	file   string
	tests  []int
	groups []*group
}

// allTests returns the tests of the group and of those beneath it.
func (g *group) allTests() []int {
	tests := slices.Clone(g.tests)
	for _, below := range g.groups {
		tests = append(tests, below.allTests()...)
	}
	slices.Sort(tests)
	return tests
}

// find returns the first that matches of the group and those beneath it, or nil.
func (g *group) find(matches func(*group) bool) *group {
	if matches(g) {
		return g
	}
	for _, below := range g.groups {
		if found := below.find(matches); found != nil {
			return found
		}
	}
	return nil
}

func (g *group) usesLegacyFile() bool {
	return path.Base(g.file) == legacyGroupFile || slices.ContainsFunc(g.groups, (*group).usesLegacyFile)
}

func (r *reader) readData() {
	root := r.readGroup("", inherited{})
	r.hoistTokenOptions()
	if !r.has("scoring") || r.Failed() {
		return
	}
	switch {
	case root.usesDraftScoring():
		r.scoreDraft(root)
	// The earliest drafts of 2025-09 still scored the old way.
	case r.legacy || root.usesLegacyFile():
		r.scoreLegacy(root)
	default:
		r.score(root)
	}
}

func (r *reader) readGroup(name string, above inherited) *group {
	g := &group{name: name, groupSettings: groupSettings{Inherited: above}}
	folder := path.Join("data", name)
	for _, file := range []string{path.Join(folder, legacyGroupFile), path.Join(folder, groupFile)} {
		if text, found := r.groupText(file); found {
			g.file = file
			r.DecodeYAML(file, r.expand(file, text), &g.groupSettings)
			if g.Unread["static_validation_score"] != nil || g.Unread["static_validation"] != nil && g.Unread["static_validation"] != false {
				r.Unsupported("static_validator")
			}
			r.WarnUnread(file, g.Unread, "input_visualizer_args", "output_visualizer_args",
				"full_feedback", "hint", "description")
		}
	}
	entries := r.entriesOf(folder)
	slices.SortStableFunc(entries, func(a, b string) int {
		return cmp.Compare(strings.TrimSuffix(a, ".in"), strings.TrimSuffix(b, ".in"))
	})
	for _, entry := range entries {
		full, extension := path.Join(folder, entry), path.Ext(entry)
		base := strings.TrimSuffix(full, extension)
		switch {
		case entry[0] == '-':
		case name == "" && entry != "sample" && entry != "secret":
			if extension == ".in" {
				r.Warn("%s is not judged, since it lies in neither data/sample nor data/secret.", full)
			}
		case r.Tree.IsDir(full) && extension == ".files":
		case r.Tree.IsDir(full) || r.planned[full] != nil:
			if below := r.readGroup(path.Join(name, entry), g.Inherited); len(below.tests)+len(below.groups) > 0 {
				g.groups = append(g.groups, below)
			}
		case extension == ".in":
			g.tests = append(g.tests, len(r.Revision.Tests))
			r.readTest(base, g)
		case extension == ".ans" && !r.Tree.IsFile(base+".in") && r.plan.Cases[base].Origin == "":
			// Opening the input refuses the package by its name.
			r.Blob(base + ".in")
		}
	}
	return g
}

// groupText returns a group's file of settings, or what generators.yaml has in its place.
func (r *reader) groupText(file string) (text string, found bool) {
	if r.Tree.IsFile(file) {
		return r.Text(file), true
	}
	text, found = r.plan.Groups[path.Dir(file)]
	return text, found && r.legacy == (path.Base(file) == legacyGroupFile)
}

func (r *reader) readTest(base string, g *group) {
	test := spec.Test{Name: strings.TrimPrefix(base, "data/")}
	r.testFiles(base, &test)
	for _, name := range r.Tree.Files(base + ".files") {
		test.Files = append(test.Files, spec.File{Name: name, Blob: r.Blob(path.Join(base+".files", name))})
	}
	test.Sample = strings.HasPrefix(test.Name, "sample/")

	settings, file := g.Inherited, cmp.Or(g.file, configFile)
	if !r.legacy && r.Tree.IsFile(base+".yaml") {
		file = base + ".yaml"
		r.DecodeYAML(file, r.expand(file, r.Text(file)), &settings)
	} else if planned := r.plan.Cases[base].Settings; planned != "" {
		r.DecodeYAML(bapc.File, r.expand(file, planned), &settings)
	}
	test.Args, r.validatorArgs[test.Name] = settings.Args, settings.InputFlags
	if settings.InputArgs != nil {
		r.validatorArgs[test.Name] = settings.InputArgs
	}
	args := slices.Concat(strings.Fields(r.config.ValidatorFlags), strings.Fields(settings.ValidatorFlags), settings.ValidatorArgs)
	if r.Revision.Checker.Program != nil || r.Revision.Interactor != nil {
		test.CheckerArgs = args
	} else {
		test.Tokens = r.tokenOptions(file, args)
	}
	r.Revision.Tests = append(r.Revision.Tests, test)
}

// tokenOptions reads the arguments of the default validator.
func (r *reader) tokenOptions(file string, args []string) *spec.TokenOptions {
	options := &spec.TokenOptions{IgnoreCase: true}
	args = strings.Fields(strings.Join(args, " "))
	for i := 0; i < len(args); i++ {
		switch flag := args[i]; flag {
		case "case_sensitive":
			options.IgnoreCase = false
		case "space_change_sensitive":
			options.ExactSpaces = true
		case "float_tolerance", "float_absolute_tolerance", "float_relative_tolerance":
			value := ""
			i++
			if i < len(args) {
				value = args[i]
			}
			tolerance, err := strconv.ParseFloat(value, 64)
			if err != nil {
				r.BadValue(file, flag, value)
			}
			if flag != "float_relative_tolerance" {
				options.AbsoluteTolerance = &tolerance
			}
			if flag != "float_absolute_tolerance" {
				options.RelativeTolerance = &tolerance
			}
		default:
			r.Warn("The default validator has no flag %q, so it is ignored.", flag)
		}
	}
	return options
}

// hoistTokenOptions makes the last test's options the checker's, and leaves only exceptions.
func (r *reader) hoistTokenOptions() {
	tests := r.Revision.Tests
	if len(tests) == 0 || tests[len(tests)-1].Tokens == nil {
		return
	}
	r.Revision.Checker.Tokens = *tests[len(tests)-1].Tokens
	for i := range tests {
		if reflect.DeepEqual(*tests[i].Tokens, r.Revision.Checker.Tokens) {
			tests[i].Tokens = nil
		}
	}
}
