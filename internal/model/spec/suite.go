package spec

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// The limits of a suite's project.
const (
	MaxSuiteFiles = 2000
	MaxSuiteBytes = 200 << 20
	maxSuiteWords = 200
)

// The parts of a project that a framework finds by name.
const (
	// GradescopeScript is the file that runs an autograder.
	GradescopeScript = "run_autograder"
	// ModelsFolder holds the teacher's queries in an SQL suite.
	ModelsFolder = "models"
)

// Suite is a teacher's project, and how its tests are run. The revision's tests have only names and points.
type Suite struct {
	SuiteSettings
	Files []File `json:"files"`
	// Listed says that the revision's tests are those of this project. Until then a job reports all that it finds.
	Listed bool `json:"listed,omitempty"`
}

// SuiteSettings is all of a suite that a teacher types.
type SuiteSettings struct {
	Framework Framework `json:"framework,omitempty" yaml:"framework"`
	Required  []string  `json:"required,omitempty" yaml:"required" doc:"The files to hand in, by their paths in the project."`
	Optional  []string  `json:"optional,omitempty" yaml:"optional" doc:"Files that may be handed in too: paths, or patterns such as *.java."`
	Flags     []string  `json:"flags,omitempty" yaml:"flags" doc:"Further arguments for the compiler, for make or for pytest."`
	Command   string    `json:"command,omitempty" yaml:"command" doc:"The shell command of the framework called command."`
	Report    string    `json:"report,omitempty" yaml:"report" doc:"The file that it writes, or a pattern. By default its standard output."`
	// KeepsReportName is for a script whose report is written by a library, in which no name can be replaced.
	KeepsReportName bool   `json:"keeps_report_name,omitempty" yaml:"keeps_report_name"`
	Environment     string `json:"environment,omitempty" yaml:"environment" doc:"The name of a folder of dependencies on the workers."`
}

// Framework says what runs a suite's tests.
type Framework string

// The frameworks.
const (
	Pytest     Framework = "pytest"
	Unittest   Framework = "unittest"
	JUnit4     Framework = "junit4"
	JUnit5     Framework = "junit5"
	GoTest     Framework = "go"
	RustTest   Framework = "rust"
	NodeTest   Framework = "node"
	Makefile   Framework = "make"
	SQL        Framework = "sql"
	OwnCommand Framework = "command"
	Gradescope Framework = "gradescope"
)

// FrameworkTraits is what is known of a framework away from the judge.
type FrameworkTraits struct {
	Framework Framework
	Name      locale.Phrase
	// Tool is what a worker must have to run it, and Library what it must have too unless the suite brings its own.
	Tool, Library string
	// OwnScript says that the teacher's script runs all the tests at once, so that the time limit is for the whole.
	OwnScript bool
	// testFile matches the base names of the files that hold tests.
	testFile *regexp.Regexp
}

var pythonTestFile = regexp.MustCompile(`^(test.*|.*_tests?)\.py$`)

// Frameworks lists them in the order in which they are offered.
func Frameworks() []FrameworkTraits { return frameworks }

var frameworks = []FrameworkTraits{
	{Framework: Pytest, Name: locale.Say("Python, with pytest"), Tool: "python3", Library: "pytest", testFile: pythonTestFile},
	{Framework: Unittest, Name: locale.Say("Python, with unittest"), Tool: "python3", testFile: pythonTestFile},
	{Framework: JUnit5, Name: locale.Say("Java, with JUnit 5"), Tool: "java", Library: "junit5"},
	{Framework: JUnit4, Name: locale.Say("Java, with JUnit 4"), Tool: "java", Library: "junit4"},
	{Framework: Makefile, Name: locale.Say("C or C++, with a Makefile and Unity, GoogleTest or Catch2"), Tool: "make"},
	{Framework: GoTest, Name: locale.Say("Go's own tests"), Tool: "go", testFile: regexp.MustCompile(`_test\.go$`)},
	{Framework: RustTest, Name: locale.Say("Rust's own tests"), Tool: "rust"},
	{Framework: NodeTest, Name: locale.Say("Node's own tests"), Tool: "javascript"},
	{Framework: SQL, Name: locale.Say("SQL queries on SQLite"), Tool: "python3"},
	{Framework: Gradescope, Name: locale.Say("Gradescope's run_autograder"), OwnScript: true},
	{Framework: OwnCommand, Name: locale.Say("A command that writes JUnit XML, TAP or results.json"), OwnScript: true},
}

// Traits returns the zero traits for a framework that does not exist.
func (f Framework) Traits() FrameworkTraits {
	if at := slices.IndexFunc(frameworks, func(traits FrameworkTraits) bool { return traits.Framework == f }); at >= 0 {
		return frameworks[at]
	}
	return FrameworkTraits{}
}

// NamesTestFile reports whether the framework takes a file for tests by its name alone.
func (f Framework) NamesTestFile(name string) bool {
	pattern := f.Traits().testFile
	return pattern != nil && pattern.MatchString(path.Base(name))
}

// toolsByExtension names the language without which a file that is handed in cannot run.
var toolsByExtension = map[string]string{
	".py": "python3", ".java": "java", ".c": "c", ".cpp": "cpp", ".cc": "cpp", ".go": "go", ".rs": "rust", ".js": "javascript",
}

// ToolAbility is the ability of a worker that has a language, by its id, or another tool that suites use.
func ToolAbility(name string) string { return "tool:" + name }

// EnvironmentAbility is the ability of a worker that has an environment.
func EnvironmentAbility(name string) string { return "environment:" + name }

// IsEquipment reports whether an ability is something to install on a worker, and not a matter of its release.
func IsEquipment(ability string) bool {
	return strings.HasPrefix(ability, ToolAbility("")) || strings.HasPrefix(ability, EnvironmentAbility(""))
}

// Equipment names, in order, what a worker must have installed to run the suite.
func (s *Suite) Equipment() (needs []string) {
	if s == nil {
		return nil
	}
	traits := s.Framework.Traits()
	tools := []string{traits.Tool}
	for _, name := range slices.Concat(s.Required, s.Optional) {
		tools = append(tools, toolsByExtension[path.Ext(name)])
	}
	if s.Environment != "" {
		needs = append(needs, EnvironmentAbility(s.Environment))
	} else if !slices.ContainsFunc(s.Files, func(file File) bool { return IsJUnitJar(file.Name) }) {
		tools = append(tools, traits.Library)
	}
	for _, tool := range tools {
		if tool != "" {
			needs = append(needs, ToolAbility(tool))
		}
	}
	slices.Sort(needs)
	return slices.Compact(needs)
}

// IsJUnitJar reports whether a file is a part of JUnit.
func IsJUnitJar(name string) bool {
	return path.Ext(name) == ".jar" && strings.HasPrefix(strings.ToLower(path.Base(name)), "junit")
}

// Incomplete names the first thing that a teacher must add before the tests can be run at all.
func (s *Suite) Incomplete() error {
	switch {
	case s == nil || len(s.Files) == 0:
		return fault.Invalid("no_suite_files", "The suite has no files. Add your project with its tests.")
	case s.Framework == "":
		return fault.Invalid("no_framework", "Choose what runs the tests.")
	case len(s.Required)+len(s.Optional) == 0:
		return fault.Invalid("no_hand_in", "Name the files that students hand in.")
	case s.Framework == OwnCommand && strings.TrimSpace(s.Command) == "":
		return fault.Invalid("no_command", "Give the command that runs the tests.")
	}
	return nil
}

var environmentPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,39}$`)

// CheckEnvironmentName refuses a name that no environment can have.
func CheckEnvironmentName(name string) error {
	if !environmentPattern.MatchString(name) {
		return fault.Invalid("invalid_environment", "%q cannot name an environment. Use up to 40 lower-case letters, digits and dashes.", name)
	}
	return nil
}

// Validate refuses a suite that cannot be stored.
func (s *Suite) Validate() error {
	if s == nil {
		return nil
	}
	var size int64
	for _, file := range s.Files {
		size += file.Size
	}
	words := slices.Concat(s.Required, s.Optional, s.Flags, []string{s.Command})
	switch {
	case len(s.Files) > MaxSuiteFiles || size > MaxSuiteBytes:
		return fault.TooLarge("suite_too_large", "A suite can have at most %d files, of %d MiB together. Put dependencies into an environment.",
			MaxSuiteFiles, MaxSuiteBytes>>20)
	case s.Framework != "" && s.Framework.Traits().Framework == "":
		return fault.Invalid(
			"invalid_framework",
			"%q is not a framework that Podium runs. Use the framework called command.",
			string(s.Framework),
		)
	case len(words) > maxSuiteWords || len(strings.Join(words, "")) > 16<<10 || strings.ContainsRune(strings.Join(words, ""), 0):
		return fault.Invalid("invalid_suite", "A suite can name at most %d files and flags, in 16 KiB of text with its command.", maxSuiteWords)
	case s.Report != "" && !ValidFileName(s.Report):
		return invalidFileName(s.Report)
	case s.Environment != "" && CheckEnvironmentName(s.Environment) != nil:
		return CheckEnvironmentName(s.Environment)
	}
	named := make([]File, 0, len(s.Required)+len(s.Optional))
	for i, name := range slices.Concat(s.Required, s.Optional) {
		if i < len(s.Required) && isPattern(name) {
			return fault.Invalid("invalid_hand_in", "%s is a pattern, so it cannot be required. Put it among the optional files.", name)
		}
		named = append(named, File{Name: name})
	}
	if err := validateNames(named); err != nil {
		return err
	}
	return validateNames(s.Files)
}
