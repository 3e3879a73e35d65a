package personal

import "testing"

func TestANameIsRedactedOnlyAsWholeWords(t *testing.T) {
	t.Parallel()
	names := NewNames([]string{"ada", "Ada Lovelace", "a", "", "ada@example.org", "李雷", "c++ (x"})
	for text, want := range map[string]string{
		"ADA copied from Canada's adam": "[erased] copied from Canada's adam",
		"Ada Lovelace is a name":        "[erased] is a name",
		"to ada@example.org, 7-ada/x":   "to [erased], 7-[erased]/x",
		"抄袭李雷的代码，和ada一样":                "抄袭[erased]的代码，和[erased]一样",
		"team c++ (x)":                  "team [erased])",
	} {
		if got := names.Redact(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
	if got := NewNames([]string{"a"}).Redact("a b"); got != "a b" {
		t.Errorf("got %q", got)
	}
}
