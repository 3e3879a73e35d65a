package command

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// examplesText has a paragraph for each example: a comment, and a command line.
//
//go:embed examples.txt
var examplesText string

// nameOf returns a command's words after podium, such as "board rebuild".
func nameOf(command *kong.Node) string {
	if command == nil || command.Parent == nil {
		return ""
	}
	return strings.TrimSpace(nameOf(command.Parent) + " " + command.Name)
}

// descend follows the words that name commands, and returns the rest.
func descend(from *kong.Node, words []string) (*kong.Node, []string) {
	for _, child := range from.Children {
		if len(words) > 0 && child.Name == words[0] {
			return descend(child, words[1:])
		}
	}
	return from, words
}

// exampleWords returns what an example passes to podium.
func exampleWords(example string) []string {
	_, call, _ := strings.Cut(example[strings.LastIndex(example, "\n")+1:], "podium ")
	if end := strings.IndexAny(call, ">|)"); end >= 0 {
		call = call[:end]
	}
	return strings.Fields(call)
}

// examplesOf returns the examples of a command and of those beneath it.
func examplesOf(root, command *kong.Node) (examples []string) {
	for example := range strings.SplitSeq(strings.TrimSpace(examplesText), "\n\n") {
		shown, _ := descend(root, exampleWords(example))
		if shown.DefaultCmd != nil {
			shown = shown.DefaultCmd
		}
		if shown == command || shown.Parent == command && command != root {
			examples = append(examples, example)
		}
	}
	return examples
}

func helpWithExamples(options kong.HelpOptions, call *kong.Context) error {
	if err := kong.DefaultHelpPrinter(options, call); err != nil {
		return err
	}
	command, _ := descend(call.Model.Node, call.Args)
	if examples := examplesOf(call.Model.Node, command); len(examples) > 0 {
		fmt.Fprintf(call.Stdout, "\nExamples:\n  %s\n", strings.ReplaceAll(strings.Join(examples, "\n"), "\n", "\n  "))
	}
	return nil
}
