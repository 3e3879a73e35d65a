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

// part is a description within a longer one. It stays a phrase, so that it is translated too.
type part locale.Phrase

func storedPhrase(phrase locale.Phrase) locale.Phrase { return withEachArgument(phrase, stored) }
func loadedPhrase(phrase locale.Phrase) locale.Phrase { return withEachArgument(phrase, loaded) }

func withEachArgument(phrase locale.Phrase, convert func(any) any) locale.Phrase {
	converted := locale.Phrase{Format: phrase.Format}
	for _, arg := range phrase.Args {
		converted.Args = append(converted.Args, convert(arg))
	}
	return converted
}

// stored returns an argument of a description as it is kept. A plain string is somebody's text, such
// as the name of a user called judge, and is never translated.
func stored(arg any) any {
	if inner, ok := arg.(part); ok {
		return storedPhrase(locale.Phrase(inner))
	}
	text := fmt.Sprint(arg)
	if _, plain := arg.(string); !plain && words[text].Format != "" {
		return words[text]
	}
	return text
}

// loaded undoes what JSON has done to a stored argument.
func loaded(arg any) any {
	if object, ok := arg.(map[string]any); ok {
		args, _ := object["args"].([]any)
		return loadedPhrase(locale.Phrase{Format: fmt.Sprint(object["format"]), Args: args})
	}
	return arg
}
