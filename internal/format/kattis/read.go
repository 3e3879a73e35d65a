// Package kattis reads Kattis/ICPC problem packages, legacy and 2025-09, with DOMjudge's
// additions, and writes both. It runs nothing, so it leaves a time limit that is not stored
// for the judge to derive.
package kattis

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"podium/internal/format/bapc"
	"podium/internal/format/draft"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

const (
	configFile   = "problem.yaml"
	domjudgeFile = "domjudge-problem.ini"
	timeFile     = ".timelimit"
)

// config is problem.yaml in either version.
type config struct {
	Version        string        `yaml:"problem_format_version"`
	Type           draft.Strings `yaml:"type"`
	Name           names         `yaml:"name"`
	Source         any           `yaml:"source"`
	Keywords       draft.Strings `yaml:"keywords"`
	Validation     string        `yaml:"validation"`
	ValidatorFlags string        `yaml:"validator_flags"`
	Languages      draft.Strings `yaml:"languages"`
	FileWriting    bool          `yaml:"allow_file_writing"`
	Constants      map[string]constant
	Grading        struct{ Objective string }
	Scoring        struct{ Objective string }
	Limits         struct {
		Time        string `yaml:"time_limit"`
		Resolution  string `yaml:"time_resolution"`
		Multiplier  string `yaml:"time_multiplier"`
		Multipliers struct {
			Accepted string `yaml:"ac_to_time_limit"`
		} `yaml:"time_multipliers"`
		Passes               int `yaml:"validation_passes"`
		Memory, Output, Code string
		Unread               map[string]any `yaml:",inline"`
	}
	Unread map[string]any `yaml:",inline"`
}

// names is a title by language. A plain string is under "".
type names map[string]string

func (n *names) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*n = names{"": node.Value}
		return nil
	}
	return node.Decode((*map[string]string)(n))
}

type reader struct {
	*draft.Draft
	config config
	legacy bool
	// traits are the words of "type" and "validation" together.
	traits []string
	// shownSamples is Markdown for samples that differ from the tests, to follow each statement.
	shownSamples string
	// plan is what generators.yaml says, and planned the entries that it adds to each folder.
	plan    bapc.Plan
	planned map[string][]string
	// validatorArgs holds those of each test, by its name.
	validatorArgs map[string]validatorArgs
}

// Detect reports whether the folder is a Kattis package.
func Detect(t *tree.Tree) bool {
	return t.IsFile(configFile) || t.IsFile(domjudgeFile) || t.IsDir("data/secret")
}

// Read reads one package.
func Read(from *tree.Tree, into *blob.Dir) (spec.Package, error) {
	r := &reader{Draft: draft.New(from, into), validatorArgs: map[string]validatorArgs{}}
	exact := r.readExact()
	r.readConfig()
	r.readLimits()
	r.readDOMjudge()
	r.readValidator()
	r.readPlan()
	r.readData()
	r.readValidators()
	r.readIncludes()
	r.AttachFolder("attachments")
	r.readStatements()
	r.readEditorial()
	r.readSolutions()
	if exact != nil {
		r.Revision = *exact
	}
	return r.Finish()
}

func (r *reader) has(trait string) bool { return slices.Contains(r.traits, trait) }

func (r *reader) readConfig() {
	r.YAML(configFile, &r.config)
	c := r.config
	switch c.Version {
	case "", "legacy", "legacy-icpc":
		r.legacy = true
	case "2025-09", "2023-07-draft", "2023-07", "2025-09-draft":
	default:
		r.Fail(
			fault.Invalid("unknown_format_version", "%s has the format version %q. Podium reads legacy and 2025-09.", r.Tree.Path(configFile),
				c.Version),
		)
	}
	r.Title = cmp.Or(c.Name[""], c.Name["en"])
	r.Source = sourceName(c.Source)
	r.Tags = c.Keywords
	if r.legacy && len(c.Keywords) == 1 {
		r.Tags = strings.Fields(c.Keywords[0])
	}
	r.traits = strings.Fields(strings.Join(c.Type, " ") + " " + c.Validation)
	for _, trait := range r.traits {
		switch trait {
		case "pass-fail", "scoring", "default", "custom", "score", "multi-pass":
		case "interactive":
			r.Revision.Kind = spec.Interactive
		case "submit-answer":
			r.Revision.Kind = spec.OutputOnly
		default:
			r.BadValue(configFile, "type/validation", trait)
		}
	}
	if r.has("multi-pass") {
		r.Revision.Kind, r.Revision.Passes = spec.MultiPass, c.Limits.Passes
		if r.has("interactive") {
			r.Revision.Kind = spec.InteractiveMultiPass
		}
	}
	if len(c.Languages) > 0 && c.Languages[0] != "all" {
		r.Warn("The package allows only %s. In Podium, the contest says which languages are allowed.", strings.Join(c.Languages, ", "))
	}
	if r.has("scoring") && (c.Grading.Objective == "min" || c.Scoring.Objective == "min") {
		r.Unsupported("objective: min")
	}
	r.WarnUnread(configFile, c.Unread, "uuid", "version", "author", "credits", "license", "rights_owner", "source_url")
	r.WarnUnread(configFile, c.Limits.Unread, "time_safety_margin", "compilation_time", "compilation_memory",
		"validation_time", "validation_memory", "validation_output")
}

// sourceName reads a source, which is a string, a map with a name, or a list of those.
func sourceName(source any) string {
	switch source := source.(type) {
	case string:
		return source
	case map[string]any:
		return sourceName(source["name"])
	case []any:
		var all []string
		for _, one := range source {
			all = append(all, sourceName(one))
		}
		return strings.Join(all, "; ")
	}
	return ""
}

func (r *reader) readLimits() {
	stated := r.config.Limits
	r.Revision.Limits = spec.Limits{
		MemoryKB: r.Quantity(configFile, "limits.memory", cmp.Or(stated.Memory, "2048"), 1024),
		OutputKB: r.Quantity(configFile, "limits.output", cmp.Or(stated.Output, "8"), 1024),
		SourceKB: r.Quantity(configFile, "limits.code", cmp.Or(stated.Code, "128"), 1),
	}
	if r.Revision.Kind == spec.OutputOnly && stated.Code == "" {
		r.Revision.Limits.SourceKB = spec.OutputsKB
	}
	key, multiplier := "limits.time_multipliers.ac_to_time_limit", cmp.Or(stated.Multipliers.Accepted, "2")
	if r.legacy {
		key, multiplier = "limits.time_multiplier", cmp.Or(stated.Multiplier, "5")
	}
	r.TimeRule = spec.TimeRule{
		Multiplier: float64(r.Quantity(configFile, key, multiplier, 1000)) / 1000,
		StepMS:     r.Quantity(configFile, "limits.time_resolution", cmp.Or(stated.Resolution, "1"), 1000),
	}
	if stated.Time != "" {
		r.setTimeLimit(configFile, stated.Time)
	}
	if r.Tree.IsFile(timeFile) {
		r.setTimeLimit(timeFile, strings.TrimSpace(r.Text(timeFile)))
	}
}

func (r *reader) setTimeLimit(file, seconds string) {
	limit, earlier := r.Quantity(file, "time_limit", seconds, 1000), r.Revision.Limits.TimeMS
	if earlier != 0 && earlier != limit {
		r.Fail(
			fault.Invalid("conflicting_time_limits",
				"%s gives a time limit of %d ms, but another file of the package gives %d ms. Keep one of them.", r.Tree.Path(file), limit, earlier),
		)
	}
	r.Revision.Limits.TimeMS = limit
}

func (r *reader) readDOMjudge() {
	if !r.Tree.IsFile(domjudgeFile) {
		return
	}
	settings := map[string]string{}
	for line := range strings.Lines(r.Text(domjudgeFile)) {
		if key, value, found := strings.Cut(line, "="); found {
			settings[strings.TrimSpace(key)] = strings.Trim(strings.TrimSpace(value), `"'`)
		}
	}
	r.Title = cmp.Or(r.Title, settings["name"])
	r.Slug = cmp.Or(settings["externalid"], r.Tree.Name, settings["short-name"], settings["probid"])
	r.Color = settings["color"]
	if settings["timelimit"] != "" {
		r.setTimeLimit(domjudgeFile, settings["timelimit"])
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		switch value := settings[key]; {
		case value == "":
		case key == "special_run" || key == "special_compare":
			// The program lives in DOMjudge, unless it is the default or was exported as the package's validator.
			if "special_"+value != key && (r.validatorPath() == "" || r.leavesValidatorUnused()) {
				r.Unsupported(key + " = " + value)
			}
		case key == "points" && value != "1", strings.HasPrefix(key, "allow_") && value != "1" && value != "true":
			r.Warn("%s sets %s to %s. In Podium, the contest decides that.", domjudgeFile, key, value)
		}
	}
}

func (r *reader) readValidator() {
	r.Revision.Checker = spec.Checker{Convention: spec.Tokens}
	name := r.validatorPath()
	wanted := r.has("custom") || r.has("interactive") || r.has("multi-pass")
	switch {
	case name == "" && wanted:
		r.Fail(fault.Invalid("missing_validator", "%s asks for an output validator, but the package has none.", r.Tree.Path(configFile)))
	case name == "":
	case r.leavesValidatorUnused():
		r.Warn("%s is not used, since %s does not say \"validation: custom\".", name, configFile)
	case r.has("interactive"):
		r.Revision.Interactor = &spec.Interactor{Convention: spec.Kattis, Program: r.program(name)}
	default:
		r.Revision.Checker = spec.Checker{Convention: spec.Kattis, Program: new(r.program(name))}
	}
}

func (r *reader) leavesValidatorUnused() bool {
	return r.legacy && !r.has("custom") && !r.has("interactive") && !r.has("multi-pass")
}

// validatorPath takes the layout of either version, since packages in transition mix them.
func (r *reader) validatorPath() string {
	for _, folder := range []string{"output_validator", "output_validators"} {
		entries := r.Tree.List(folder)
		if len(entries) == 0 {
			continue
		}
		programs := slices.DeleteFunc(slices.Clone(entries), func(name string) bool { return !r.Tree.IsDir(path.Join(folder, name)) })
		switch {
		case len(entries) == 1:
			return path.Join(folder, entries[0])
		case folder == "output_validator" || len(programs) == 0:
			return folder
		case len(programs) > 1 && !r.leavesValidatorUnused():
			r.Unsupported(folder + ": " + strings.Join(programs, ", "))
		}
		return path.Join(folder, programs[0])
	}
	return ""
}

func (r *reader) readIncludes() {
	for _, folder := range r.Tree.List("include") {
		r.EditHarness(folder, func(h *spec.Harness) { h.Files = r.program("include/" + folder).Files })
	}
}
