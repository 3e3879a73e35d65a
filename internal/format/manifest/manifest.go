// Package manifest reads podium.yaml, which describes a contest and names the packages beside it.
// It hands settings on in the API's JSON form, and does not know which there are.
package manifest

import (
	"encoding/json"
	"io/fs"
	"path"
	"strings"

	"go.yaml.in/yaml/v4"

	"podium/internal/text/fault"
)

const (
	// Name is the file's name at the top of an upload.
	Name = "podium.yaml"
	// MaxBytes bounds the file.
	MaxBytes = 2 << 20
	// MaxEntries is as many as a contest can have tasks.
	MaxEntries = 1000
)

// Fields are some settings of a contest or a task, by their names in the API.
type Fields = map[string]json.RawMessage

// Manifest is a contest as its file describes it.
type Manifest struct {
	Settings Fields
	Entries  []Entry
}

// Entry is one item of the list of tasks. It has either a Path or a Problem.
type Entry struct {
	Line int
	// Path is a folder or zip beside the file. Each problem or challenge in it becomes a task.
	Path string
	// Problem is the slug of a problem that the site already has.
	Problem  string
	Settings Fields
}

// Text returns a setting that is text, or "".
func Text(fields Fields, name string) (text string) {
	_ = json.Unmarshal(fields[name], &text) // Whoever applies the field refuses another type.
	return text
}

// Parse reads the text of a file.
func Parse(text []byte) (*Manifest, error) {
	top, err := keysOf(text)
	if err != nil {
		return nil, err
	}
	m := &Manifest{}
	tasks := top["tasks"]
	delete(top, "tasks")
	if m.Settings, err = fieldsOf(top); err != nil {
		return nil, err
	}
	if Text(m.Settings, "slug") == "" {
		return nil, fault.Invalid("invalid_contest_file", "The contest file has no slug. Add a line such as: slug: spring-cup")
	}
	var items []yaml.Node
	if !tasks.IsZero() {
		if err := tasks.Decode(&items); err != nil {
			return nil, invalidYAML(err)
		}
	}
	if len(items) > MaxEntries {
		return nil, fault.TooLarge("too_many_tasks", "The contest file lists more than %d tasks.", MaxEntries)
	}
	for _, item := range items {
		entry, err := entryOf(item)
		if err == nil {
			err = m.checkApart(entry)
		}
		if err != nil {
			return nil, At(item.Line, err)
		}
		m.Entries = append(m.Entries, entry)
	}
	return m, nil
}

// At says on which line of the file a refusal arose.
func At(line int, err error) error {
	if refusal := fault.As(err); refusal != nil && line > 0 && refusal.Kind != fault.KindUnavailable {
		placed := fault.As(fault.Invalid(refusal.Code, "Line %d of the contest file: %s", line, refusal))
		placed.Kind = refusal.Kind
		return placed
	}
	return err
}

func entryOf(item yaml.Node) (entry Entry, err error) {
	entry = Entry{Line: item.Line, Settings: Fields{}}
	if item.Kind == yaml.ScalarNode {
		entry.Path = item.Value
	} else {
		var keys map[string]yaml.Node
		if err := item.Decode(&keys); err != nil {
			return entry, invalidYAML(err)
		}
		if entry.Settings, err = fieldsOf(keys); err != nil {
			return entry, err
		}
		entry.Path, entry.Problem = Text(entry.Settings, "path"), Text(entry.Settings, "problem")
		delete(entry.Settings, "path")
		delete(entry.Settings, "problem")
	}
	if (entry.Path == "") == (entry.Problem == "") {
		return entry, fault.Invalid("invalid_contest_file", "A task needs either a path or a problem.")
	}
	if entry.Path == "" {
		return entry, nil
	}
	entry.Path = path.Clean(strings.ReplaceAll(entry.Path, `\`, "/"))
	if !fs.ValidPath(entry.Path) {
		return entry, fault.Invalid("path_leaves_package", "The path %s is not beneath the contest file's folder.", entry.Path)
	}
	return entry, nil
}

// checkApart refuses an entry that would bring a task a second time.
func (m *Manifest) checkApart(entry Entry) error {
	within := func(inner, outer string) bool { return outer == "." || strings.HasPrefix(inner+"/", outer+"/") }
	for _, other := range m.Entries {
		samePath := entry.Path != "" && other.Path != "" && (within(entry.Path, other.Path) || within(other.Path, entry.Path))
		if samePath || entry.Problem != "" && strings.EqualFold(entry.Problem, other.Problem) {
			return fault.Invalid("invalid_contest_file", "This overlaps with the task on line %d. List each only once.", other.Line)
		}
	}
	return nil
}
