package suites

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/format/draft"
	"podium/internal/format/plain"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
)

// settingsFile says what cannot be told from a project's files.
const settingsFile = "suite.yaml"

type settings struct {
	spec.SuiteSettings `yaml:",inline"`
	Title              string         `yaml:"title"`
	Seconds            string         `yaml:"seconds"`
	MemoryMB           string         `yaml:"memory_mb"`
	Unread             map[string]any `yaml:",inline"`
}

var (
	starterFolder = regexp.MustCompile(`(?i)^(starter|starter[_-]code|stubs?|template|skeleton|handout)$`)
	modelsFolder  = regexp.MustCompile(`(?i)^models?$|` + solutionFolder.String())
	statementFile = regexp.MustCompile(`(?i)^(readme|statement|assignment|instructions|problem)\.(md|pdf)$`)
	databaseFile  = regexp.MustCompile(`^[^/]+\.(db|sqlite3?|sql)$`)
	// apparatus matches the sources that belong to the tests and not to the student.
	apparatus = regexp.MustCompile(`(?i)(^|/)(tests?|__tests__|test-framework|unity|vendor|third.?party|node_modules|external)/|` +
		`(^|/)(conftest|__init__|setup)\.py$|(^|/)(unity|catch)[^/]*$|(^|/)tests?[_.-]|[_.-](test|spec)\.\w+$`)
	readsInputs = regexp.MustCompile(`\.in["']`)
	testAffix   = regexp.MustCompile(`^(?:test_|Test)(.+)$|^(.+?)(?:_test|\.test|Tests?)$`)
)

// HasSettings reports whether the folder says that it is a suite.
func HasSettings(t *tree.Tree) bool { return t.IsFile(settingsFile) }

// IsFolder reports whether the folder is a project with unit tests, or a database with queries. Beside inputs and
// answers, unit tests are the setter's own, unless they read those inputs.
func IsFolder(t *tree.Tree) bool {
	t = Unwrapped(t)
	files := t.Files("")
	if plain.Detect(t) {
		files = slices.DeleteFunc(files, func(name string) bool {
			return !isSource(name) || !mentions(t, name, readsInputs)
		})
	}
	return frameworkOf(t, files) != "" || queriesIn(t) != ""
}

// Unwrapped passes over the folder that holds everything in a zip.
func Unwrapped(t *tree.Tree) *tree.Tree {
	names := t.List("")
	if len(names) != 1 || !t.IsDir(names[0]) || apparatus.MatchString(names[0]+"/") || names[0] == "src" {
		return t
	}
	return Unwrapped(t.Sub(names[0]))
}

// queriesIn returns the folder of the teacher's queries, if there is one beside a database.
func queriesIn(t *tree.Tree) string {
	folder := folderNamed(t, modelsFolder)
	if folder == "" || !slices.ContainsFunc(t.List(""), databaseFile.MatchString) ||
		!slices.ContainsFunc(t.List(folder), func(name string) bool { return path.Ext(name) == ".sql" }) {
		return ""
	}
	return folder
}

// ReadFolder reads a plain project.
func ReadFolder(from *tree.Tree, into *blob.Dir) (spec.Package, error) {
	from = Unwrapped(from)
	p := start(from, into)
	var given settings
	p.YAML(settingsFile, &given)
	p.WarnUnread(settingsFile, given.Unread)
	p.SuiteSettings, p.Title = given.SuiteSettings, given.Title
	if given.Seconds != "" {
		p.Revision.Limits.TimeMS = p.Quantity(settingsFile, "seconds", given.Seconds, 1000)
	}
	if given.MemoryMB != "" {
		p.Revision.Limits.MemoryKB = p.Quantity(settingsFile, "memory_mb", given.MemoryMB, 1024)
	}
	if p.Command != "" {
		p.Framework = cmp.Or(p.Framework, spec.OwnCommand)
	}
	p.Framework = cmp.Or(p.Framework, frameworkOf(from, from.Files("")))
	solution, starter := folderNamed(from, solutionFolder), folderNamed(from, starterFolder)
	if queries := queriesIn(from); queries != "" && cmp.Or(p.Framework, spec.SQL) == spec.SQL {
		p.Framework, solution = spec.SQL, queries
	}
	p.keep(func(name string) bool {
		return within(solution, name) || within(starter, name) || name == settingsFile || statementFile.MatchString(name)
	})
	p.readTexts(starter)
	switch {
	case p.Framework == spec.SQL && solution != "":
		p.readQueries(solution)
	case solution != "":
		files := slices.DeleteFunc(p.Program(solution).Files, func(file spec.File) bool {
			return leftovers.MatchString(file.Name) || holdsTests(from.Sub(solution), file.Name)
		})
		p.expectToPass(solution, files)
		p.askFor(files)
	case starter != "":
		p.askFor(p.Program(starter).Files)
	default:
		p.askForOwnSources()
	}
	return p.finish()
}

func (p project) readTexts(starter string) {
	for _, name := range slices.DeleteFunc(p.Tree.List(""), func(name string) bool { return !statementFile.MatchString(name) }) {
		if strings.EqualFold(path.Ext(name), ".pdf") {
			p.Statement(draft.UnknownLanguage).PDF = new(p.Blob(name))
		} else {
			p.Statement(draft.UnknownLanguage).Markdown = p.Text(name)
		}
	}
	if starter != "" {
		p.AttachFolder(starter)
	}
}

// readQueries lets each query be left out where there are several, so that a student can hand in those that are ready.
func (p project) readQueries(folder string) {
	models := slices.DeleteFunc(p.Program(folder).Files, func(file spec.File) bool { return !databaseFile.MatchString(file.Name) })
	var names []string
	for _, model := range models {
		names = append(names, model.Name)
		p.Files = slices.DeleteFunc(p.Files, func(file spec.File) bool { return file.Name == model.Name })
		p.Files = append(p.Files, spec.File{Name: path.Join(spec.ModelsFolder, model.Name), Blob: model.Blob})
	}
	if len(p.Required)+len(p.Optional) == 0 && len(names) == 1 {
		p.Required = names
	} else if len(p.Required)+len(p.Optional) == 0 {
		p.Optional = names
	}
	p.expectToPass(folder, models)
}

// askFor makes the sources among some files those to hand in, unless the settings have named any. Each takes the place
// of the project's file of its name.
func (p project) askFor(files []spec.File) {
	if len(p.Required)+len(p.Optional) > 0 {
		return
	}
	for _, file := range files {
		if !isSource(file.Name) || apparatus.MatchString(file.Name) {
			continue
		}
		place := file.Name
		namesake := slices.IndexFunc(p.Files, func(own spec.File) bool { return strings.HasSuffix("/"+own.Name, "/"+file.Name) })
		if namesake >= 0 && !p.has(place) {
			place = p.Files[namesake].Name
		} else if p.Framework == spec.RustTest && !strings.Contains(place, "/") {
			place = "src/" + place
		}
		if extension := path.Ext(place); namesake >= 0 && (extension == ".h" || extension == ".hpp") && len(files) > 1 {
			p.Optional = append(p.Optional, place)
		} else {
			p.Required = append(p.Required, place)
		}
	}
}

// askForOwnSources is for a project without a solution's folder. What its tests test is there as the teacher's solution
// or as a stub, or is named by the tests' own files.
func (p project) askForOwnSources() {
	var own, named []spec.File
	for _, file := range p.Files {
		if isTest := holdsTests(p.Tree, file.Name); isSource(file.Name) && !isTest && !apparatus.MatchString(file.Name) {
			own = append(own, file)
		} else if tested := p.testedBy(file.Name); isTest && tested != "" && !slices.Contains(named, spec.File{Name: tested}) {
			named = append(named, spec.File{Name: tested})
		}
	}
	if len(own) > 0 {
		p.askFor(own)
		p.expectToPass(own[0].Name, own)
		p.Warn("There is no folder called solution, so the project's own sources are taken for it, and students hand in: %s.",
			strings.Join(p.Required, ", "))
		return
	}
	if len(p.Required)+len(p.Optional) > 0 {
		return
	}
	// Several files of tests may be about one source, or be named after something else.
	if len(named) == 1 {
		p.askFor(named)
	}
	for _, file := range p.Files {
		if pattern := "*" + path.Ext(file.Name); holdsTests(p.Tree, file.Name) && !slices.Contains(p.Optional, pattern) {
			p.Optional = append(p.Optional, pattern)
		}
	}
}

// testedBy returns the source that a file of tests is named after and mentions, or "".
func (p project) testedBy(test string) string {
	if p.Framework == spec.RustTest {
		return "src/lib.rs"
	}
	found := testAffix.FindStringSubmatch(strings.TrimSuffix(path.Base(test), path.Ext(test)))
	if found == nil {
		return ""
	}
	stem := found[1] + found[2]
	if p.Framework == spec.GoTest {
		return path.Join(path.Dir(test), stem+".go")
	}
	if !regexp.MustCompile(`\b` + regexp.QuoteMeta(stem) + `\b`).Match(p.SourceHead(test)) {
		return ""
	}
	return stem + path.Ext(test)
}
