package pages

import (
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"text/template/parse"

	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/text/locale"
)

// known is what the checker knows of a value: its type, or the names that args gave it, or nothing.
type known struct {
	is    reflect.Type
	named map[string]known
	// read collects which of the names are used.
	read map[string]bool
}

// checker follows types through every branch of a template and of those that it calls.
type checker struct {
	t      *testing.T
	data   reflect.Type
	set    *template.Template
	tree   *parse.Tree
	report func(string)
	// reached collects the files that have been checked.
	reached map[string]bool
}

// scope holds the variables, and the dot under its own name.
type scope map[string]known

var viewType = reflect.TypeFor[*view]()

func (c checker) file(name, entry string) {
	set, err := templateOf(name, locale.English)
	if err != nil {
		c.t.Fatal(err)
	}
	c.set, c.reached[name] = set, true
	c.call(entry, known{is: viewType})
}

func (c checker) call(name string, dot known) {
	called := c.set.Lookup(name)
	if called == nil {
		c.report(fmt.Sprintf("there is no template %q", name))
		return
	}
	c.tree = called.Tree
	c.list(called.Tree.Root, scope{".": dot, "$": dot})
}

func (c checker) fail(at parse.Node, format string, args ...any) {
	place, _ := c.tree.ErrorContext(at)
	c.report(place + ": " + fmt.Sprintf(format, args...))
}

func (c checker) list(list *parse.ListNode, in scope) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.ActionNode:
			c.pipe(node.Pipe, in)
		case *parse.IfNode:
			c.branch(&node.BranchNode, in, func(known, scope) {})
		case *parse.WithNode:
			c.branch(&node.BranchNode, in, func(value known, inner scope) { inner["."] = value })
		case *parse.RangeNode:
			c.branch(&node.BranchNode, in, func(value known, inner scope) {
				inner["."] = element(value)
				for i, variable := range slices.Backward(node.Pipe.Decl) {
					inner[variable.Ident[0]] = known{}
					if i == len(node.Pipe.Decl)-1 {
						inner[variable.Ident[0]] = element(value)
					}
				}
			})
		case *parse.TemplateNode:
			dot := c.pipe(node.Pipe, in)
			c.call(node.Name, dot)
			for name := range dot.named {
				if !dot.read[name] {
					c.fail(node, "the template %q does not read %s", node.Name, name)
				}
			}
		}
	}
}

func (c checker) branch(node *parse.BranchNode, in scope, enter func(known, scope)) {
	otherwise := maps.Clone(in)
	value := c.pipe(node.Pipe, otherwise)
	inner := maps.Clone(otherwise)
	enter(value, inner)
	c.list(node.List, inner)
	c.list(node.ElseList, otherwise)
}

func (c checker) pipe(pipe *parse.PipeNode, in scope) (value known) {
	if pipe == nil {
		return known{}
	}
	for _, command := range pipe.Cmds {
		value = c.command(command.Args, in)
	}
	for _, variable := range pipe.Decl {
		in[variable.Ident[0]] = value
	}
	return value
}

func (c checker) command(words []parse.Node, in scope) known {
	var args []known
	for i := range words[1:] {
		args = append(args, c.command(words[i+1:i+2], in))
	}
	switch first := words[0].(type) {
	case *parse.DotNode:
		return in["."]
	case *parse.PipeNode:
		return c.pipe(first, in)
	case *parse.IdentifierNode:
		return result(first.Ident, words[1:], args)
	case *parse.FieldNode:
		return c.chain(words, in["."], first.Ident)
	case *parse.VariableNode:
		return c.chain(words, in[first.Ident[0]], first.Ident[1:])
	case *parse.ChainNode:
		return c.chain(words, c.command([]parse.Node{first.Node}, in), first.Field)
	}
	return known{}
}

// chain follows fields and methods. The last of them gets the words after the first as its arguments.
func (c checker) chain(words []parse.Node, value known, names []string) known {
	for i, name := range names {
		arguments := 0
		if i == len(names)-1 {
			arguments = len(words) - 1
		}
		if value.is == viewType && name == "Part" {
			c.parts(words[1].(*parse.StringNode).Text)
		}
		value = c.member(words[0], value, name, arguments)
	}
	return value
}

func (c checker) parts(place string) {
	for _, file := range templatesIn(c.t, "parts/"+place) {
		c.file(file, "part")
	}
}

func (c checker) member(at parse.Node, of known, name string, arguments int) known {
	switch {
	case of.named != nil:
		of.read[name] = true
		return of.named[name]
	case of.is == nil || of.is.Kind() == reflect.Interface:
		return known{}
	case of.is == viewType && name == "Data":
		return known{is: c.data}
	}
	holder := of.is
	if holder.Kind() == reflect.Pointer {
		holder = holder.Elem()
	}
	if method, has := reflect.PointerTo(holder).MethodByName(name); has {
		if takes := method.Type.NumIn() - 1; takes != arguments && !method.Type.IsVariadic() {
			c.fail(at, "%s of %s takes %d arguments", name, of.is, takes)
		}
		return known{is: method.Type.Out(0)}
	}
	if holder.Kind() == reflect.Struct {
		if field, has := holder.FieldByName(name); has && field.IsExported() {
			return known{is: field.Type}
		}
	}
	c.fail(at, "%s has no %s", of.is, name)
	return known{}
}

var allFunctions = functions(locale.English)

func result(function string, words []parse.Node, args []known) known {
	switch function {
	case "args":
		value := known{named: map[string]known{}, read: map[string]bool{}}
		for i := 0; i < len(args); i += 2 {
			value.named[words[i].(*parse.StringNode).Text] = args[i+1]
		}
		return value
	case "index":
		return element(args[0])
	case "slice":
		return args[0]
	}
	if own, has := allFunctions[function]; has {
		return known{is: reflect.TypeOf(own).Out(0)}
	}
	return known{}
}

func element(of known) known {
	if of.is != nil && slices.Contains([]reflect.Kind{reflect.Slice, reflect.Array, reflect.Map}, of.is.Kind()) {
		return known{is: of.is.Elem()}
	}
	return known{}
}

// templatesIn returns the files of a folder, as templateOf names them.
func templatesIn(t *testing.T, folder string) (files []string) {
	t.Helper()
	found, err := fs.Glob(templateFiles, "templates/"+folder+"/*.html")
	if err != nil || len(found) == 0 {
		t.Fatalf("found %d templates in %s: %v", len(found), folder, err)
	}
	for _, name := range found {
		files = append(files, strings.TrimSuffix(strings.TrimPrefix(name, "templates/"), ".html"))
	}
	return files
}

func TestTemplatesReadOnlyWhatTheirDataHas(t *testing.T) {
	reached := map[string]bool{}
	for file, data := range newPages(route.NewTable(nil), nil).dataTypes {
		c := checker{t: t, data: data, reached: reached, report: func(fault string) { t.Errorf("%s: %s", file, fault) }}
		c.file(file, strings.TrimSuffix(path.Dir(file), "s"))
	}
	for name, data := range fragmentTypes {
		c := checker{t: t, report: func(fault string) { t.Errorf("%s: %s", name, fault) }}
		c.set = template.Must(templateOf("pages/error", locale.English))
		c.call(name, known{is: data})
	}
	for _, file := range slices.Concat(templatesIn(t, "pages"), templatesIn(t, "panels"), templatesIn(t, "parts/*")) {
		if !reached[file] {
			t.Errorf("nothing shows %s", file)
		}
	}
}

func TestTheCheckOfTemplatesFindsWhatIsMissingOnAnyBranch(t *testing.T) {
	for text, want := range map[string]string{
		`{{if false}}{{.Data.Users.Name}}{{end}}`:                                   "has no Name",
		`{{range $i, $user := .Data.Users}}{{$user.Slug}}{{end}}`:                   "has no Slug",
		`{{with .Data.Users}}{{else}}{{.Data.Tasks}}{{end}}`:                        "has no Tasks",
		`{{(index .Data.Users 0).Title}}`:                                           "has no Title",
		`{{.Query}}`:                                                                "takes 1 arguments",
		`{{define "a"}}{{.P.Data.Prev}}{{end}}{{template "a" (args "P" .)}}`:        "has no Prev",
		`{{define "a"}}{{.Required}}{{end}}{{template "a" (args "Requierd" true)}}`: "does not read Requierd",
	} {
		var faults []string
		c := checker{t: t, data: reflect.TypeFor[*usersData](), report: func(fault string) { faults = append(faults, fault) }}
		c.set = template.Must(template.New("page").Funcs(allFunctions).Parse(text))
		c.call("page", known{is: viewType})
		if len(faults) != 1 || !strings.Contains(faults[0], want) {
			t.Errorf("%s gave %q, want %q", text, faults, want)
		}
	}
}

func TestThePartsAndTabsThatKindsAndRulesNameExist(t *testing.T) {
	checkPart := func(owner any, place, name string) {
		if name != "" && !slices.Contains(templatesIn(t, "parts/"+place), "parts/"+place+"/"+name) {
			t.Errorf("%s names %s, which is not in parts/%s", owner, name, place)
		}
	}
	tabs := newPages(route.NewTable(nil), nil).menus[problemMenu]
	for _, kind := range spec.Kinds() {
		checkPart(kind.Kind, "submit", kind.SubmitForm)
		checkPart(kind.Kind, "problem-settings", kind.SettingsForm)
		for _, name := range slices.Concat(kind.EditorTabs, []string{kind.EditorPage()}) {
			if !slices.ContainsFunc(tabs, func(tab *menuItem) bool { return tab.pattern == string(problemMenu)+"/"+name }) {
				t.Errorf("%s names the tab %s, which is no page", kind.Kind, name)
			}
		}
	}
	for _, rules := range score.Names() {
		checkPart(rules, "scoring", score.TraitsOf(rules).SettingsForm)
	}
}
