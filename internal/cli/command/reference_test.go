package command

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"

	"podium/internal/testing/testenv"
)

func commandTree(t *testing.T) *kong.Kong {
	parser, err := newParser(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return parser
}

func TestTheReferenceOfCommandsIsKept(t *testing.T) {
	testenv.KeepsPromise(t, "docs/commands.md", reference(commandTree(t).Model.Node), breaks)
}

func reference(root *kong.Node) string {
	var page strings.Builder
	page.WriteString(
		"# Command reference\n\n`make reference` writes this page from the code. [The command line](command-line.md) shows the commands at " +
			"work.\n" +
			"A flag can also be set by the variable beside it.\n",
	)
	for _, command := range root.Leaves(true) {
		fmt.Fprintf(&page, "\n## podium %s\n\n%s\n", nameOf(command), command.Help)
		if command.Parent.DefaultCmd == command {
			fmt.Fprintf(&page, "\nAlso `podium %s`.\n", nameOf(command.Parent))
		}
		if len(command.Positional)+len(command.Flags) > 0 {
			page.WriteString("\n| Name | Takes | Default | Meaning |\n|---|---|---|---|\n")
		}
		for n, argument := range command.Positional {
			page.WriteString(row(fmt.Sprintf("%d. %s", n+1, strings.ToUpper(argument.Name)), argument))
		}
		for _, flag := range command.Flags {
			names := "`--" + flag.Name + "`"
			for _, alias := range flag.Aliases {
				names += ", `--" + alias + "`"
			}
			if flag.Short != 0 {
				names += fmt.Sprintf(", `-%c`", flag.Short)
			}
			for _, variable := range flag.Envs {
				if variable != "-" {
					names += ", `" + variable + "`"
				}
			}
			page.WriteString(row(names, flag.Value))
		}
		for _, example := range examplesOf(root, command) {
			page.WriteString("\n    " + strings.ReplaceAll(example, "\n", "\n    ") + "\n")
		}
	}
	return page.String()
}

func row(names string, value *kong.Value) string {
	usual := ""
	if value.Required {
		usual = "required"
	} else if value.Default != "" {
		usual = "`" + value.Default + "`"
	}
	takes := cmp.Or(strings.ReplaceAll(value.Enum, ",", ", "), kindOf(value.Target.Type()))
	return fmt.Sprintf("| %s | %s | %s | %s |\n", names, takes, usual, strings.ReplaceAll(value.Help, "|", `\|`))
}

func kindOf(value reflect.Type) string {
	switch kind := value.Kind(); {
	case kind == reflect.Pointer:
		return kindOf(value.Elem())
	case kind == reflect.Slice:
		return "list of " + kindOf(value.Elem())
	case value == reflect.TypeFor[time.Duration]():
		return "duration"
	case kind == reflect.Bool:
		return "nothing"
	case kind == reflect.Float64:
		return "number"
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return "integer"
	}
	return "text"
}

type usage struct{ takes, usual string }

// usages reads a reference back: for each way to name a command, its flags and its arguments by place.
func usages(page string) map[string]map[string]usage {
	all := map[string]map[string]usage{}
	var own map[string]usage
	for line := range strings.SplitSeq(page, "\n") {
		if command, ok := strings.CutPrefix(line, "## "); ok {
			own = map[string]usage{}
			all[command] = own
		} else if command, ok := strings.CutPrefix(line, "Also `"); ok {
			all[strings.TrimSuffix(command, "`.")] = own
		} else if cells := strings.Split(strings.TrimPrefix(line, "| "), " | "); len(cells) >= 4 && cells[0] != "Name" && line[0] == '|' {
			if place, _, ok := strings.Cut(cells[0], ". "); ok {
				cells[0] = "argument " + place
			}
			for name := range strings.SplitSeq(cells[0], ", ") {
				own[name] = usage{cells[1], cells[2]}
			}
		}
	}
	return all
}

// breaks lists what would make a command line that worked fail, or mean something else.
func breaks(promised, current string) (found []string) {
	now := usages(current)
	for command, before := range usages(promised) {
		after := now[command]
		if after == nil {
			found = append(found, command+" is gone")
			continue
		}
		for name, old := range before {
			kept, ok := after[name]
			lost := func(choice string) bool { return !slices.Contains(strings.Split(kept.takes, ", "), choice) }
			switch {
			case !ok:
				found = append(found, fmt.Sprintf("%s: %s is gone", command, name))
			case slices.ContainsFunc(strings.Split(old.takes, ", "), lost):
				found = append(found, fmt.Sprintf("%s: %s took %s, and now takes %s", command, name, old.takes, kept.takes))
			case old.usual != "required" && old.usual != kept.usual && kept.usual != "required":
				found = append(found, fmt.Sprintf("%s: the default of %s is now %s", command, name, cmp.Or(kept.usual, "none")))
			}
		}
		for name, added := range after {
			if added.usual == "required" && before[name].usual != "required" {
				found = append(found, fmt.Sprintf("%s: %s is now required", command, name))
			}
		}
	}
	return found
}

func TestABreakIsToldFromAnAddition(t *testing.T) {
	promised := reference(commandTree(t).Model.Node)
	for _, change := range []struct{ from, to, found string }{
		{"1. FILES", "1. SOLUTION", ""},
		{"public, jury", "public, jury, own", ""},
		{"| `--prune`", "| `--fast` | nothing |  | Hurries. |\n| `--prune`", ""},
		{"## podium doctor", "## podium check", "podium doctor is gone"},
		{"Also `podium board`.", "", "podium board is gone"},
		{", `-t`", "", "podium submit: `-t` is gone"},
		{"`--prune`", "`--delete`", "podium contest apply: `--prune` is gone"},
		{"public, jury", "public", "`--view` took public, jury, and now takes public"},
		{"SLOTS` | integer", "SLOTS` | nothing", "`--slots` took integer"},
		{"PODIUM_DB", "PODIUM_DATABASE", "`PODIUM_DB` is gone"},
		{"`podium-data`", "`data`", "the default of `--data` is now `data`"},
		{"| `--prune`", "| `--why` | text | required | Why. |\n| `--prune`", "`--why` is now required"},
	} {
		changed := strings.ReplaceAll(promised, change.from, change.to)
		found := strings.Join(breaks(promised, changed), "\n")
		if changed == promised || !strings.Contains(found, change.found) || change.found == "" && found != "" {
			t.Errorf("%q to %q finds %q, not %q", change.from, change.to, found, change.found)
		}
	}
}
