// Package bapc reads generators.yaml, in which BAPCtools says how each test of a Kattis package is made. It runs nothing.
package bapc

import (
	"cmp"
	"crypto/sha512"
	"encoding/binary"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"podium/internal/format/yamlfile"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// File is where a package has it.
const File = "generators/generators.yaml"

// CaseName is what a generator is told to call its files.
const CaseName = "testcase"

// Case is one test.
type Case struct {
	// Input and Answer are nil unless they are spelt out. Copy is the path of files to take, without their extension.
	Input, Answer *string
	Copy          string
	// Command is a generator's path in the package, and its arguments.
	Command  []string
	Solution string
	// Settings is the text of the test's own YAML file.
	Settings string
	// Origin is the test's path where it is defined, and not only included.
	Origin string
}

// Plan is all that the file says of data/sample and data/secret. Paths are from the package's root.
type Plan struct {
	// Cases are by path without an extension, and Groups holds the text of each folder's test_group.yaml.
	Cases  map[string]Case
	Groups map[string]string
	// Programs holds the files of the generators that are listed, and are not one file or folder.
	Programs map[string][]string
}

// inherited is what a folder passes down.
type inherited struct{ solution, salt string }

type parser struct {
	Plan
	expand func(string) string
	// numbered counts the tests in lists, and next is the number of the next.
	numbered, next int
	// byKey holds the paths of the tests that each key stands for.
	byKey map[string][]string
	err   error
}

var (
	caseKeys = []string{"copy", "generate", "count", "match", "in", "ans", "out", "in.statement", "ans.statement", "in.download",
		"ans.download", "interaction", "yaml", "hint", "desc"}
	countRange = regexp.MustCompile(`^(-?\d{1,9})\.\.=(-?\d{1,9})$`)
	seedMark   = regexp.MustCompile(`\{seed(:\d+)?\}`)
	word       = regexp.MustCompile(`(?s)(?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+`)
	wordPart   = regexp.MustCompile(`(?s)\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"`)
)

// Read reads the file's text. expand fills in the package's constants. What it does not understand is refused by name.
func Read(text string, expand func(string) string) (Plan, error) {
	var document yaml.Node
	if err := yamlfile.Decode(File, text, &document); err != nil {
		return Plan{}, err
	}
	p := &parser{
		Plan:   Plan{map[string]Case{}, map[string]string{}, map[string][]string{}},
		expand: expand,
		next:   1,
		byKey:  map[string][]string{},
	}
	root := &document
	if root.Kind == yaml.DocumentNode {
		root = root.Content[0]
	}
	for _, listed := range entries(field(root, "generators")) {
		for _, file := range listed.value.Content {
			p.Programs[resolve(listed.key)] = append(p.Programs[resolve(listed.key)], resolve(file.Value))
		}
	}
	p.numbered = p.countNumbered(root, 0)
	p.readFolder("data", root, inherited{})
	return p.Plan, p.err
}

func (p *parser) refuse(what string) {
	if p.err == nil {
		p.err = fault.Invalid("unsupported_problem", "Podium does not understand this in %s: %s.", File, what)
	}
}

type entry struct {
	key   string
	value *yaml.Node
}

// entries returns those of a mapping, or of a list of mappings.
func entries(node *yaml.Node) (all []entry) {
	if node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			all = append(all, entries(item)...)
		}
	}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		all = append(all, entry{text(node.Content[i]), node.Content[i+1]})
	}
	return all
}

// field returns an empty node if there is none.
func field(node *yaml.Node, key string) *yaml.Node {
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			return cmp.Or(node.Content[i+1].Alias, node.Content[i+1])
		}
	}
	return &yaml.Node{}
}

func text(node *yaml.Node) string {
	if node.Tag == "!!null" {
		return ""
	}
	return node.Value
}

func isCase(node *yaml.Node) bool {
	return node.Kind != yaml.MappingNode || slices.ContainsFunc(caseKeys, func(key string) bool { return field(node, key).Kind != 0 })
}

func resolve(name string) string {
	if strings.HasPrefix(name, "/") {
		return path.Clean(name)[1:]
	}
	return path.Join("generators", name)
}

func (p *parser) countNumbered(folder *yaml.Node, depth int) (count int) {
	data := field(folder, "data")
	for _, child := range entries(data) {
		switch {
		case depth > 20 || count > spec.MaxTests:
			p.refuse("data")
			return 0
		case !isCase(child.value):
			count += p.countNumbered(child.value, depth+1)
		case data.Kind == yaml.SequenceNode:
			count += len(p.counts(child.value))
		}
	}
	return count
}

func (p *parser) counts(test *yaml.Node) (values []int) {
	const most = 100
	count := field(test, "count")
	first, last := 1, 1
	if ends := countRange.FindStringSubmatch(count.Value); ends != nil {
		first, _ = strconv.Atoi(ends[1])
		last, _ = strconv.Atoi(ends[2])
	} else if count.Kind == yaml.SequenceNode && len(count.Content) > 0 && len(count.Content) <= most && count.Decode(&values) == nil {
		return values
	} else if count.Kind != 0 && count.Decode(&last) != nil {
		last = 0
	}
	if last < first || last-first >= most {
		p.refuse("count: " + count.Value)
		return []int{1}
	}
	for value := first; value <= last; value++ {
		values = append(values, value)
	}
	return values
}

func (above inherited) changedBy(node *yaml.Node) inherited {
	if solution := field(node, "solution"); solution.Kind != 0 {
		above.solution = text(solution)
	}
	if salt := field(node, "random_salt"); salt.Kind != 0 {
		above.salt = text(salt)
	}
	return above
}

func numberedName(number, of int, key string) string {
	return strings.TrimSuffix(fmt.Sprintf("%0*d-%s", len(strconv.Itoa(of)), number, key), "-")
}

func asYAML(node *yaml.Node) string {
	if node.Kind == 0 || node.Kind == yaml.ScalarNode {
		return text(node)
	}
	encoded, _ := yaml.Marshal(node) // It was parsed a moment ago.
	return string(encoded)
}

// readFolder returns the paths of the tests beneath a folder.
func (p *parser) readFolder(folder string, node *yaml.Node, settings inherited) (tests []string) {
	settings = settings.changedBy(node)
	if own := cmp.Or(asYAML(field(node, "test_group.yaml")), asYAML(field(node, "testdata.yaml"))); own != "" {
		p.Groups[folder] = own
	}
	var included []string
	for _, key := range field(node, "include").Content {
		if p.byKey[key.Value] == nil {
			p.refuse("include: " + key.Value)
		}
		included = append(included, p.byKey[key.Value]...)
	}
	data := field(node, "data")
	children, inList := entries(data), data.Kind == yaml.SequenceNode
	folders, number := len(slices.DeleteFunc(slices.Clone(children), func(child entry) bool { return isCase(child.value) })), 0
	if folder == "data" {
		children = slices.DeleteFunc(children, func(child entry) bool { return child.key != "sample" && child.key != "secret" })
	}
	if !inList {
		slices.SortStableFunc(children, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	}
	for _, child := range children {
		name := child.key
		if strings.Contains(name, "/") || strings.HasPrefix(name, ".") || len(p.Cases) > spec.MaxTests || p.err != nil {
			p.refuse(name)
			return nil
		}
		if isCase(child.value) {
			p.byKey[child.key] = p.readCases(folder, child, inList, settings.changedBy(child.value))
		} else {
			number++
			if inList {
				name = numberedName(number, folders, name)
			}
			p.byKey[child.key] = p.readFolder(path.Join(folder, name), child.value, settings)
		}
		tests = append(tests, p.byKey[child.key]...)
	}
	for _, original := range included {
		place := path.Join(folder, path.Base(original))
		if _, taken := p.Cases[place]; !taken {
			p.Cases[place], tests = p.Cases[original], append(tests, place)
		}
	}
	return tests
}

func (p *parser) readCases(folder string, rule entry, inList bool, settings inherited) (tests []string) {
	values, width := p.counts(rule.value), 0
	if slices.Max(values)-slices.Min(values) == len(values)-1 {
		width = max(len(strconv.Itoa(slices.Min(values))), len(strconv.Itoa(slices.Max(values))))
	}
	for _, value := range values {
		name := rule.key
		if inList {
			name, p.next = numberedName(p.next, p.numbered, name), p.next+1
		}
		if field(rule.value, "count").Kind != 0 {
			name += fmt.Sprintf("-%0*d", width, value)
		}
		test := p.readCase(rule.value, value, settings)
		test.Origin = path.Join(folder, name)
		p.Cases[test.Origin], tests = test, append(tests, test.Origin)
	}
	return tests
}

func (p *parser) readCase(rule *yaml.Node, count int, settings inherited) Case {
	test := Case{Input: p.spelt(rule, "in"), Answer: p.spelt(rule, "ans"), Settings: asYAML(field(rule, "yaml"))}
	if settings.solution != "" {
		test.Solution = resolve(settings.solution)
	}
	command := cmp.Or(text(rule), text(field(rule, "generate")))
	if copied := text(field(rule, "copy")); copied != "" || strings.HasSuffix(text(rule), ".in") {
		test.Copy = resolve(cmp.Or(copied, strings.TrimSuffix(text(rule), ".in")))
	}
	if command == "" || strings.HasSuffix(text(rule), ".in") {
		return test
	}
	command = strings.TrimSpace(strings.ReplaceAll(p.expand(command), "{count}", strconv.Itoa(count)))
	// The seed is BAPCtools' own, so that the tests are those that the jury has seen.
	if count != 1 {
		settings.salt += fmt.Sprint(":", count-1)
	}
	sum := sha512.Sum512([]byte(settings.salt + command))
	seed := binary.BigEndian.Uint32(sum[len(sum)-4:]) % (1 << 31)
	for _, quoted := range word.FindAllString(command, -1) {
		bare := wordPart.ReplaceAllString(quoted, "$1$2$3")
		test.Command = append(test.Command, seedMark.ReplaceAllString(strings.ReplaceAll(bare, "{name}", CaseName), fmt.Sprint(seed)))
	}
	if len(test.Command) == 0 {
		p.refuse("generate: " + command)
		return test
	}
	test.Command[0] = resolve(test.Command[0])
	return test
}

// spelt returns a file whose text is given, with the line break that BAPCtools adds.
func (p *parser) spelt(rule *yaml.Node, key string) *string {
	node := field(rule, key)
	switch {
	case node.Kind == 0:
		return nil
	case node.Kind != yaml.ScalarNode:
		p.refuse(key + ": " + strings.TrimSpace(asYAML(node)))
	}
	content := text(node)
	if content != "" && !strings.HasSuffix(content, "\n") {
		content += "\n"
	}
	return &content
}
