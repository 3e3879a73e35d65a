// Package hydro reads the problem folders of a Hydro export, and bare folders of Hydro test data.
package hydro

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"podium/internal/format/draft"
	"podium/internal/format/plain"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
)

var (
	statementName = regexp.MustCompile(`^problem(?:_([A-Za-z_-]+))?\.md$`)
	embeddedPDF   = regexp.MustCompile(`@\[pdf\]\(file://([^)?\s]+)[^)]*\)`)
	sampleFence   = regexp.MustCompile("(?m)^```(in|out)put(\\d+)[ \t]*$")
)

// config is testdata/config.yaml.
type config struct {
	limits      `yaml:",inline"`
	Type        string
	Filename    string
	CheckerType string `yaml:"checker_type"`
	Checker     source
	Interactor  source
	Langs       []string
	TimeRates   map[string]any `yaml:"time_limit_rate"`
	MemoryRates map[string]any `yaml:"memory_limit_rate"`
	UserFiles   []string       `yaml:"user_extra_files"`
	JudgeFiles  []string       `yaml:"judge_extra_files"`
	MultiPass   int            `yaml:"multi_pass"`
	Subtasks    []subtask
	Cases       []testCase
	Answers     map[string]key
	SubType     string         `yaml:"subType"`
	Unread      map[string]any `yaml:",inline"`
}

// source is a file name, alone or with its language.
type source struct{ File string }

func (s *source) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&s.File)
	}
	type fields source
	return node.Decode((*fields)(s))
}

type reader struct {
	*draft.Draft
	// data is the folder of the tests, and configFile the settings in it.
	data, configFile string
	config           config
}

// Detect reports whether the folder is a Hydro problem. Kattis has a problem.yaml too.
func Detect(t *tree.Tree) bool {
	if t.IsDir("data/secret") {
		return false
	}
	hasStatement := slices.ContainsFunc(t.List(""),
		func(name string) bool { return strings.HasPrefix(name, "problem_") && statementName.MatchString(name) })
	return t.IsFile("problem.yaml") && (t.IsDir("testdata") || hasStatement) || t.IsFile("testdata/config.yaml") ||
		t.IsFile("testdata/config.yml") || t.IsFile("config.yaml") && slices.ContainsFunc(t.List(""), plain.IsInput)
}

// Read reads one problem.
func Read(from *tree.Tree, into *blob.Dir) (spec.Package, error) {
	r := &reader{Draft: draft.New(from, into)}
	if from.IsDir("testdata") {
		r.data = "testdata"
	}
	r.configFile = path.Join(r.data, "config.yaml")
	if other := path.Join(r.data, "config.yml"); !from.IsFile(r.configFile) && from.IsFile(other) {
		r.configFile = other
	}
	var about struct {
		Title, PID string
		Tag        draft.Strings
	}
	r.YAML("problem.yaml", &about)
	r.Title, r.Slug, r.Tags = about.Title, about.PID, about.Tag
	r.YAML(r.configFile, &r.config)
	r.WarnUnread(r.configFile, r.config.Unread, "detail", "validator")
	if !from.IsFile(r.configFile) && from.IsFile(path.Join(r.data, "config.ini")) {
		r.Unsupported("config.ini")
	}
	if r.config.Type == "objective" {
		r.AttachFolder("additional_file")
		r.readStatements()
		r.readObjective()
		return r.Finish()
	}
	r.readKind()
	r.readChecker()
	r.readTests()
	r.readExtras()
	r.AttachFolder("additional_file")
	r.readStatements()
	return r.Finish()
}

func (r *reader) readKind() {
	switch r.config.Type {
	case "", "default":
	case "interactive":
		if r.config.Interactor.File == "" {
			r.BadValue(r.configFile, "interactor", "")
		}
		r.Revision.Kind = spec.Interactive
		r.Revision.Interactor = &spec.Interactor{Convention: spec.Testlib, Program: r.program(r.config.Interactor), DecidedBy: spec.ByInteractor}
	case "submit_answer":
		r.Revision.Kind, r.Revision.Limits.SourceKB = spec.OutputOnly, spec.OutputsKB
	default:
		r.Unsupported("type: " + r.config.Type)
	}
	if r.config.MultiPass > 1 {
		repeated := map[spec.Kind]spec.Kind{spec.Batch: spec.MultiPass, spec.Interactive: spec.InteractiveMultiPass}
		r.Revision.Kind, r.Revision.Passes = cmp.Or(repeated[r.Revision.Kind], r.Revision.Kind), r.config.MultiPass
	}
	if name := r.config.Filename; name != "" && r.Revision.Kind.Traits().NamedFiles {
		r.Revision.InputFile, r.Revision.OutputFile = name+".in", name+".out"
	}
}

// onlyStarts matches a script that does nothing but start what was built.
var onlyStarts = regexp.MustCompile(`\A(\s*(#.*|set -\w+)\n)*\s*(exec +)?\./\w+( +"?\$@"?)?\s*\z`)

func (r *reader) readExtras() {
	var given spec.Program
	for _, name := range r.config.UserFiles {
		switch name {
		case "execute.sh":
			if !onlyStarts.MatchString(r.Text(path.Join(r.data, name))) {
				r.Unsupported(name)
			}
		case "compile.sh":
			r.Warn("%s is not run. Podium builds a submission together with the other extra files.", name)
		default:
			r.AddFile(&given, path.Join(r.data, name))
		}
	}
	if len(given.Files) > 0 {
		r.EditHarness(spec.AnyLanguage, func(h *spec.Harness) { h.Files = given.Files })
	}
	if len(r.config.Langs) > 0 {
		r.Warn("The package allows only %s. In Podium, the contest says which languages are allowed.", strings.Join(r.config.Langs, ", "))
	}
	if len(r.config.TimeRates)+len(r.config.MemoryRates) > 0 {
		r.Warn("The package scales its limits by language. In Podium, each language has its own factor.")
	}
	if r.Tree.IsDir("std") {
		r.Warn("The folder %s is left out.", "std")
	}
}

func (r *reader) readStatements() {
	r.KeepEditorial("solution", r.Tree.Files("solution")...)
	for _, name := range r.Tree.List("") {
		match := statementName.FindStringSubmatch(name)
		if match == nil {
			continue
		}
		// Hydro keeps several languages in one text as JSON.
		var texts map[string]string
		if text := r.Text(name); json.Unmarshal([]byte(text), &texts) != nil {
			texts = map[string]string{cmp.Or(match[1], draft.UnknownLanguage): text}
		}
		for _, language := range slices.Sorted(maps.Keys(texts)) {
			r.addStatement(strings.ReplaceAll(language, "_", "-"), texts[language])
		}
	}
}

func (r *reader) addStatement(language, text string) {
	statement := r.Statement(language)
	if match := embeddedPDF.FindStringSubmatch(text); match != nil {
		if name, _ := url.PathUnescape(match[1]); r.Tree.IsFile("additional_file/" + name) {
			statement.PDF = new(r.Blob("additional_file/" + name))
			text = strings.Replace(text, match[0], "", 1)
		} else {
			r.Warn("The statement's file additional_file/%s is missing.", name)
		}
	}
	labels := map[string]string{"in": "Input", "out": "Output"}
	if strings.HasPrefix(language, "zh") {
		labels = map[string]string{"in": "输入", "out": "输出"}
	}
	text = sampleFence.ReplaceAllStringFunc(text, func(fence string) string {
		match := sampleFence.FindStringSubmatch(fence)
		return "\n**" + labels[match[1]] + " " + match[2] + "**\n\n```"
	})
	statement.Markdown = strings.TrimSpace(strings.NewReplacer("@[pdf](", "[PDF](", "file://", "").Replace(text))
}
