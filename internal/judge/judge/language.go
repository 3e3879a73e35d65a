package judge

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"podium/internal/model/job"
	"podium/internal/text/fault"
)

//go:embed languages.yaml
var builtInLanguages []byte

const (
	defaultCompileSeconds = 15
	maxTimeFactor         = 100
)

var languageIDPattern = regexp.MustCompile(`^[a-z][a-z0-9_+-]{0,31}$`)

// Declared is a language that is declared, whether or not it is installed here.
type Declared struct {
	ID   string `json:"id" yaml:"-"`
	Name string `json:"name" yaml:"name"`
	// Extensions have their leading dot; the usual one is first.
	Extensions []string `json:"extensions" yaml:"extensions"`
	// Highlight is the language's name in Chroma.
	Highlight string `json:"highlight" yaml:"highlight"`
	// File is the name that an unnamed source gets.
	File string `json:"file" yaml:"file"`
	// DialectOf names the language whose harness serves where a problem has none for this one.
	DialectOf string `json:"dialect_of,omitempty" yaml:"dialect_of"`
	// OtherStandard marks a dialect that the same compiler builds, so that a jury's solution is not tried in it too.
	OtherStandard bool `json:"-" yaml:"other_standard"`
	// Shebang tells languages with one extension apart by a word in a script's first line.
	Shebang string `json:"-" yaml:"shebang"`
}

// declaration is an entry of a languages file. docs/judging.md defines the fields.
type declaration struct {
	Declared        `yaml:",inline"`
	Disabled        bool           `yaml:"disabled"`
	Tools           []tool         `yaml:"tools"`
	Version         []string       `yaml:"version"`
	VersionJar      string         `yaml:"version_jar"`
	Compile         []string       `yaml:"compile"`
	Define          string         `yaml:"define"`
	Shown           string         `yaml:"shown"`
	Lenient         []string       `yaml:"lenient"`
	CompileSeconds  float64        `yaml:"compile_seconds"`
	Run             []string       `yaml:"run"`
	Env             []string       `yaml:"env"`
	TimeFactor      float64        `yaml:"time_factor"`
	ExtraMemoryMB   int64          `yaml:"extra_memory_mb"`
	OutOfMemory     []string       `yaml:"out_of_memory"`
	Crashed         []string       `yaml:"crashed"`
	TooLargeToLink  []string       `yaml:"too_large_to_link"`
	UTF8Unless      *regexp.Regexp `yaml:"utf8_unless"`
	NamedAfterClass bool           `yaml:"named_after_class"`
	Cache           *cacheRules    `yaml:"cache"`
	SelfTest        string         `yaml:"self_test"`
	// GivesWay marks a language that was built in after operators could declare their own of that id or extension.
	GivesWay bool `yaml:"gives_way"`
}

type tool struct {
	Name    string   `yaml:"name"`
	Search  []string `yaml:"search"`
	Locate  []string `yaml:"locate"`
	Located string   `yaml:"located"`
	Needs   []string `yaml:"needs"`
}

// cacheRules say how to build, from no submission's code, something that speeds up compiling.
type cacheRules struct {
	Required bool              `yaml:"required"`
	When     *regexp.Regexp    `yaml:"when"`
	Files    map[string]string `yaml:"files"`
	Build    []string          `yaml:"build"`
	Flags    []string          `yaml:"flags"`
}

// Catalog returns the built-in languages as an operator's file, if one is named, changes them. It
// works on every system.
func Catalog(languagesFile string) ([]Declared, error) {
	declarations, err := readDeclarations(languagesFile)
	return catalogOf(declarations), err
}

func catalogOf(declarations []*declaration) []Declared {
	catalog := make([]Declared, len(declarations))
	for i, d := range declarations {
		catalog[i] = d.Declared
	}
	return catalog
}

// Detect returns the id of the language of the first file that has a known extension, or "".
func Detect(catalog []Declared, files []job.File) string {
	for _, file := range files {
		firstLine, _, _ := bytes.Cut(file.Content, []byte("\n"))
		found := ""
		for _, language := range catalog {
			named := language.Shebang != "" && bytes.HasPrefix(firstLine, []byte("#!")) && bytes.Contains(firstLine, []byte(language.Shebang))
			if language.owns(file.Name) && (found == "" || named) {
				found = language.ID
			}
		}
		if found != "" {
			return found
		}
	}
	for _, file := range files {
		if lower := strings.ToLower(file.Name); lower != file.Name {
			if found := Detect(catalog, []job.File{{Name: lower, Content: file.Content}}); found != "" {
				return found
			}
		}
	}
	return ""
}

func (d Declared) owns(fileName string) bool {
	return slices.Contains(d.Extensions, path.Ext(fileName))
}

func readDeclarations(languagesFile string) ([]*declaration, error) {
	declarations, err := overlay(nil, builtInLanguages)
	if err != nil {
		return nil, fmt.Errorf("reading the built-in languages: %w", err)
	}
	if languagesFile != "" {
		content, err := os.ReadFile(languagesFile)
		if err == nil {
			declarations, err = overlay(declarations, content)
		}
		if err != nil {
			return nil, fault.Invalid("invalid_languages_file", "The languages file %s cannot be used: %v.", languagesFile, err)
		}
	}
	// The first language that has an extension claims it.
	var ordered []*declaration
	for _, last := range []bool{false, true} {
		for _, d := range declarations {
			if !d.Disabled && d.GivesWay == last {
				ordered = append(ordered, d)
			}
		}
	}
	return ordered, nil
}

// overlay adds a file's languages. For a known id, it replaces only the fields that the file has.
func overlay(declarations []*declaration, content []byte) ([]*declaration, error) {
	// Only a decoder can refuse unknown fields, and only nodes keep the file's order.
	strict := yaml.NewDecoder(bytes.NewReader(content))
	strict.KnownFields(true)
	stated := map[string]declaration{}
	if err := strict.Decode(&stated); errors.Is(err, io.EOF) {
		return declarations, nil
	} else if err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(content, &document); err != nil {
		return nil, err
	}
	for entry := range slices.Chunk(document.Content[0].Content, 2) {
		id := entry[0].Value
		at := slices.IndexFunc(declarations, func(d *declaration) bool { return d.ID == id })
		if whole := stated[id].Extensions != nil && stated[id].Run != nil; at >= 0 && whole && declarations[at].GivesWay {
			declarations, at = slices.Delete(declarations, at, at+1), -1
		}
		if at < 0 {
			at = len(declarations)
			declarations = append(declarations, &declaration{Declared: Declared{ID: id}, TimeFactor: 1, CompileSeconds: defaultCompileSeconds})
		}
		if err := declarations[at].update(entry[1]); err != nil {
			return nil, fmt.Errorf("%s: %w", id, err)
		}
	}
	return declarations, nil
}

func (d *declaration) update(fields *yaml.Node) error {
	compile, cache := slices.Clone(d.Compile), d.Cache
	d.Cache = nil
	if err := fields.Decode(d); err != nil {
		return err
	}
	// What was built for other flags would be ignored at best.
	if d.Cache == nil && cache != nil && (cache.Required || slices.Equal(compile, d.Compile)) {
		d.Cache = cache
	}
	notExtension := func(extension string) bool { return len(extension) < 2 || path.Ext(extension) != extension }
	switch {
	case !languageIDPattern.MatchString(d.ID):
		return errors.New("an id is up to 32 lower-case letters and digits")
	case d.Disabled:
		return nil
	case len(d.Extensions) == 0 || slices.ContainsFunc(d.Extensions, notExtension):
		return errors.New("extensions must be a list such as [.rb]")
	case len(d.Run) == 0:
		return errors.New("run is missing")
	case !(d.TimeFactor > 0 && d.TimeFactor <= maxTimeFactor):
		return fmt.Errorf("time_factor must be above 0 and at most %d", maxTimeFactor)
	case !(d.CompileSeconds > 0 && d.CompileSeconds <= 600):
		return errors.New("compile_seconds must be above 0 and at most 600")
	case d.Cache != nil && len(d.Cache.Build) == 0:
		return errors.New("cache.build is missing")
	}
	d.Name = cmp.Or(d.Name, d.ID)
	d.File = cmp.Or(d.File, "main"+d.Extensions[0])
	return nil
}
