package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

func init() {
	register("completion", "Print the script that completes commands and flags in a shell.", &completionCommand{})
}

// completeWord is how the scripts ask the binary, so that they never fall behind it. It is followed by
// the words typed so far, of which the last may be empty. With no answer, a shell offers files.
const completeWord = "__complete"

var completionScripts = map[string]string{
	"bash": `_podium() {
  local IFS=$'\n'
  COMPREPLY=($("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _podium podium
`,
	"zsh": `#compdef podium
_podium() {
  local -a found=(${(f)"$(${words[1]} __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _podium ]]; then _podium "$@"; else compdef _podium podium; fi
`,
	"fish": `function __podium_complete
    set -l words (commandline -opc)
    set -l last (commandline -ct)
    set -g __podium_found ($words[1] __complete $words[2..] "$last" 2>/dev/null)
    set -q __podium_found[1]
end
complete -c podium -f -n __podium_complete -a '$__podium_found'
`,
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCommand) Run() error {
	_, err := fmt.Print(completionScripts[c.Shell])
	return err
}

func completions(root *kong.Node, words []string) (candidates []string) {
	if len(words) == 0 {
		return nil
	}
	last := words[len(words)-1]
	command, rest := descend(root, words[:len(words)-1])
	flags := slices.Concat(command.AllFlags(true)...)
	if command.DefaultCmd != nil {
		flags = append(flags, command.DefaultCmd.Flags...)
	}
	awaiting := slices.IndexFunc(flags, func(flag *kong.Flag) bool {
		return len(rest) > 0 && rest[len(rest)-1] == "--"+flag.Name && !flag.IsBool()
	})
	switch {
	case awaiting >= 0:
		candidates = flags[awaiting].EnumSlice()
	case strings.HasPrefix(last, "-"):
		candidates = mapped(flags, func(flag *kong.Flag) string { return "--" + flag.Name })
	case len(rest) == 0 && len(command.Positional) > 0:
		candidates = command.Positional[0].EnumSlice()
	case len(rest) == 0:
		candidates = mapped(command.Children, func(child *kong.Node) string { return child.Name })
	}
	return slices.DeleteFunc(candidates, func(candidate string) bool { return candidate == "" || !strings.HasPrefix(candidate, last) })
}
