package locale

import "testing"

func TestStoredEnglishFindsItsTranslation(t *testing.T) {
	t.Parallel()
	chinese := Match("zh-CN")
	for _, phrase := range []Phrase{
		Say("The submission has no file."),
		Say("Line %d differs: %s", 12, Say("expected %s and found %s.", `"a: b"`, `"和"`)),
		Say("Compiling took more than %g seconds.", 1.5),
		Say("The input %s has no answer. Add %[2]s.out or %[2]s.ans.", "my tests/1.in", "1"),
		Say("In test %s: %s", "1",
			Say("The problem's program %s gave no verdict: %s It said: %q", "a.py", Say("The program crashed."), "\"x\"\n")),
	} {
		if got, want := chinese.Reword(phrase.String()), chinese.Phrase(phrase); got != want || want == phrase.String() {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for stored, want := range map[string]string{
		"main.c:1:1: error: 2 of 3 things\nSave\nThe program crashed.": "main.c:1:1: error: 2 of 3 things\nSave\nThe program crashed.",
		"secret/1: The program crashed.\n100%d":                        "secret/1: 程序崩溃了。\n100%d",
	} {
		if got := chinese.Reword(stored); got != want || English.Reword(stored) != stored {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
