package quizfile

import "testing"

func TestTextAboutCodeIsNotTakenForMarkdown(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"a*b*c": `a\*b\*c`, "__init__": `\_\_init\_\_`, "#include <stdio.h>": `\#include \<stdio.h>`, "+": `\+`,
		"snake_case < -1": "snake_case < -1", "`a*b`": "`a*b`", "<b>bold</b>": "<b>bold</b>", `\(a_1*2\)`: "$a_1*2$",
	} {
		if got := new(reader).markdown("", text, nil); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}
