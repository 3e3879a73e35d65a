package draft

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/model/spec"
)

var (
	// scriptExtensions are those of a tool that runs by its first line, and is in no language of the judge's.
	scriptExtensions = []string{"", ".sh", ".bash", ".pl", ".awk"}
	neighbour        = regexp.MustCompile(`(?m)^\s*(?:#\s*include\s*"([^"/]+)"|import\s+(\w+)|from\s+(\w+)\s+import)`)
)

// Tool stores one of the setter's own programs. A lone file brings along the headers and modules beside it that it
// names. A script or a built program runs as it is.
func (d *Draft) Tool(name string) spec.Program {
	if d.Tree.IsDir(name) {
		return d.Program(name)
	}
	if head := d.SourceHead(name); slices.Contains(scriptExtensions, path.Ext(name)) {
		store := d.ProgramFile
		if bytes.HasPrefix(head, []byte("\x7fELF")) {
			store = d.Blob
		}
		return spec.Program{Files: []spec.File{{Name: "run", Blob: store(name)}}}
	}
	program := d.Program(name)
	for i := 0; i < len(program.Files); i++ {
		for _, found := range neighbour.FindAllSubmatch(d.SourceHead(path.Join(path.Dir(name), program.Files[i].Name)), -1) {
			wanted := string(found[1])
			if wanted == "" {
				wanted = string(found[2]) + string(found[3]) + ".py"
			}
			if beside := path.Join(path.Dir(name), wanted); d.Tree.IsFile(beside) && !strings.HasSuffix(wanted, ".cpp") {
				d.AddFile(&program, beside)
			}
		}
	}
	return program
}

// Generator makes a program one of the revision's generators, unless it is, and returns its name there.
func (d *Draft) Generator(name string, store func(name string) spec.Program) string {
	if d.Revision.Generators == nil {
		d.Revision.Generators = map[string]spec.Program{}
	}
	if _, known := d.Revision.Generators[name]; !known {
		d.Revision.Generators[name] = store(name)
	}
	return name
}

// AddValidator adds one, unless there are too many.
func (d *Draft) AddValidator(validator spec.Validator) {
	if len(d.Validators) == spec.MaxValidators {
		d.Warn("Only the first %d validators are run.", spec.MaxValidators)
		return
	}
	d.Validators = append(d.Validators, validator)
}
