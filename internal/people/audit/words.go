package audit

import (
	"fmt"

	"podium/internal/text/locale"
)

// words holds the values of enumerations that descriptions mention, so that a reader gets them in
// their own language.
var words = map[string]locale.Phrase{
	"member": locale.Say("member"), "staff": locale.Say("staff"), "admin": locale.Say("admin"),
	"judge": locale.Say("judge"), "grader": locale.Say("grader"), "observer": locale.Say("observer"),
	"student": locale.Say("student"), "assistant": locale.Say("assistant"), "teacher": locale.Say("teacher"),
	"off": locale.Say("off"), "at_once": locale.Say("at once"), "approved": locale.Say("after approval"),
}

// stored returns an argument of a description as it is kept. A plain string is somebody's text, such
// as the name of a user called judge, and is never translated.
func stored(arg any) any {
	text := fmt.Sprint(arg)
	if _, plain := arg.(string); !plain && words[text].Format != "" {
		return words[text]
	}
	return text
}

// loaded undoes what JSON has done to a stored argument.
func loaded(arg any) any {
	if object, ok := arg.(map[string]any); ok {
		return locale.Phrase{Format: fmt.Sprint(object["format"])}
	}
	return arg
}
