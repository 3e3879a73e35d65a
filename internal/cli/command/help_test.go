package command

import (
	"os/exec"
	"strings"
	"testing"

	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	t.Setenv("PODIUM_TOKEN", "as one example sets it")
	root := commandTree(t).Model.Node
	for _, command := range root.Leaves(true) {
		examples := examplesOf(root, command)
		if len(examples) == 0 {
			t.Errorf("examples.txt has no example of podium %s", nameOf(command))
		}
		for _, example := range examples {
			if _, err := commandTree(t).Parse(exampleWords(example)); err != nil {
				t.Errorf("%s: %v", example, err)
			}
		}
	}
}

func TestHelpShowsExamplesAndAMistakePointsToIt(t *testing.T) {
	if help, _, status := sitetest.Run(t, "help", "submit"); status != 0 || !strings.Contains(help, "Examples:\n") ||
		!strings.Contains(help, "podium submit a.cpp") {
		t.Errorf("status %d: %s", status, help)
	}
	if _, log, status := sitetest.Run(t, "contest", "apply", "--dry"); status != 1 ||
		!strings.Contains(log, "see podium contest apply --help") {
		t.Errorf("status %d: %s", status, log)
	}
}

func TestCompletionOffersCommandsFlagsAndChoices(t *testing.T) {
	for typed, want := range map[string]string{
		"log": "login logout", "contest ": "list apply check shadow import", "contest apply --dr": "--dry-run", "board --view ": "public jury",
		"completion z": "zsh", "submit ": "", "submit --task ": "", "nonsense ": "",
	} {
		if got := strings.Join(completions(commandTree(t).Model.Node, strings.Split(typed, " ")), " "); got != want {
			t.Errorf("%q offers %q, not %q", typed, got, want)
		}
	}
}

func TestBashCompletesThroughTheScript(t *testing.T) {
	const session = `source <("$0" completion bash); COMP_WORDS=(podium contest a); COMP_CWORD=2; _podium "$0"; echo "${COMPREPLY[@]}"`
	output, err := exec.Command(testenv.Tool(t, "bash"), "-c", session, sitetest.Binary(t)).CombinedOutput()
	if string(output) != "apply\n" {
		t.Errorf("%s, %v", output, err)
	}
}
