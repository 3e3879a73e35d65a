package kattis

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"podium/internal/model/spec"
)

// validatorArgs are the arguments of input validators by their names. Those for all are under "".
type validatorArgs map[string][]string

func (v *validatorArgs) UnmarshalYAML(node *yaml.Node) error {
	words := func(node *yaml.Node) []string {
		list := []string{}
		for _, item := range node.Content {
			list = append(list, item.Value)
		}
		return append(list, strings.Fields(node.Value)...)
	}
	*v = validatorArgs{}
	if node.Kind != yaml.MappingNode {
		(*v)[""] = words(node)
	}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		(*v)[node.Content[i].Value] = words(node.Content[i+1])
	}
	// The legacy format names one validator and its flags.
	if name, flags := (*v)["name"], (*v)["flags"]; len(name) == 1 && flags != nil {
		*v = validatorArgs{name[0]: flags}
	}
	return nil
}

// readValidators comes after the tests, for which it finds each validator's arguments.
func (r *reader) readValidators() {
	for _, folder := range []string{"input_validators", "input_format_validators"} {
		for _, name := range r.Tree.List(folder) {
			full := path.Join(folder, name)
			switch extension := path.Ext(name); {
			case name[0] == '-' || slices.Contains([]string{".h", ".hpp", ".md", ".txt", ".jar"}, extension):
				continue
			case extension == ".ctd" || extension == ".viva":
				r.Warn("%s is not run, since Podium has neither Checktestdata nor VIVA.", full)
				continue
			}
			dangles := func(file string) bool { return !r.Tree.IsFile(path.Join(full, file)) }
			if slices.ContainsFunc(r.Tree.Files(full), dangles) || !r.Tree.IsDir(full) && dangles("") {
				r.Warn("%s is not run, since a link in it leads to no file of the package.", full)
				continue
			}
			validator := spec.Validator{
				Path:       full,
				Convention: spec.Kattis,
				Program:    r.withConstants(full, r.Tool(full)),
				Args:       map[string][]string{},
			}
			for test, given := range r.validatorArgs {
				for _, key := range []string{"", strings.TrimSuffix(name, path.Ext(name)), name} {
					if len(given[key]) > 0 {
						validator.Args[test] = given[key]
					}
				}
			}
			r.AddValidator(validator)
		}
	}
}

// writeInputValidators writes those that other judges would call rightly without further settings.
func (w *writer) writeInputValidators() {
	for _, validator := range w.Validators {
		if validator.Convention != spec.Kattis || len(validator.Args) > 0 {
			w.warn("The validator %s is left out.", validator.Path)
			continue
		}
		name := path.Base(validator.Path)
		for _, file := range validator.Program.Files {
			if len(validator.Program.Files) == 1 && file.Name == name {
				w.blob(path.Join("input_validators", name), file.Blob)
			} else {
				w.blob(path.Join("input_validators", name, file.Name), file.Blob)
			}
		}
	}
}
