package ctfcli

import (
	"cmp"
	"path"
	"strings"

	"go.yaml.in/yaml/v4"
)

// rcdsFile holds the settings by which a challenge.yaml of rCDS differs from ctfcli's.
type rcdsFile struct {
	Flag    rcdsFlag
	Provide list[provided]
	Visible *bool
}

// rcdsFlag is a flag, or a map that names its file or its regular expression.
type rcdsFlag struct{ Text, File, Regex scalar }

func (f *rcdsFlag) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return node.Decode(&f.Text)
	}
	type fields rcdsFlag
	return node.Decode((*fields)(f))
}

// provided is an attachment's path, or a map with that path and the name that players see.
type provided struct {
	File, As string
	// Kind names the plug-in that would make the file.
	Kind string
}

func (p *provided) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return node.Decode(&p.File)
	}
	type fields provided
	return node.Decode((*fields)(p))
}

// files returns what the settings refer to, for a challenge in the named file.
func (f rcdsFile) files(name string) (files []string) {
	if f.Flag.File.text != "" {
		files = append(files, path.Join(path.Dir(name), f.Flag.File.text))
	}
	for _, one := range f.Provide {
		files = append(files, path.Join(path.Dir(name), one.File))
	}
	return files
}

// adoptRCDS puts what a file of rCDS says where ctfcli would have it.
func (r *reader) adoptRCDS() {
	f := &r.file
	if f.RCDS.Flag == (rcdsFlag{}) || len(f.Flags) > 0 {
		return
	}
	flag := entry{Content: cmp.Or(f.RCDS.Flag.Text, f.RCDS.Flag.Regex, f.RCDS.Flag.File)}
	if f.RCDS.Flag.File.text != "" {
		flag.Content.text = r.Text(path.Join(path.Dir(r.name), f.RCDS.Flag.File.text))
	} else if f.RCDS.Flag.Regex.text != "" {
		flag.Type.text = "regex"
	}
	f.Flags = list[entry]{flag}
	if parent := path.Base(path.Dir(path.Join(r.Tree.Name, path.Dir(r.name)))); parent != "." {
		f.Category = cmp.Or(f.Category, parent)
	}
	if f.RCDS.Visible != nil && !*f.RCDS.Visible {
		f.State.text = "hidden"
	}
	r.decays = strings.TrimSpace(f.Value.text) == ""
	for _, one := range f.RCDS.Provide {
		if full := path.Join(path.Dir(r.name), one.File); r.Tree.IsFile(full) {
			r.Attach(cmp.Or(one.As, path.Base(full)), r.Blob(full))
		} else {
			r.Warn("The attachment %s is missing.", cmp.Or(one.File, one.Kind))
		}
	}
}
