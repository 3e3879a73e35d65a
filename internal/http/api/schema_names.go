package api

import (
	"cmp"
	"path"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// schemaName puts the package before a type's name, since several packages have a Task or a View.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name, owner := huma.DefaultSchemaNamer(t, hint), path.Base(t.PkgPath())
	if t.Name() == "" || owner == "api" {
		return name
	}
	if published, ok := publishedNames[owner+"."+name]; ok {
		return published
	}
	return cmp.Or(publishedPrefixes[owner], capitalized(owner)) + name
}

// publishedPrefixes keeps the names that generated clients know, where they are not the package's.
var publishedPrefixes = map[string]string{
	"editor": "Authoring", "enrolment": "Contest", "importing": "Transfer",
	"flagcheck": "Submission", "queue": "Submission", "reference": "Submission", "rejudge": "Submission",
}

// publishedNames does the same for single types.
var publishedNames = map[string]string{
	"rejudge.Request": "SubmissionRejudgeRequest", "rejudge.Summary": "SubmissionRejudgeSummary",
	"rejudge.Preview": "SubmissionRejudgePreview", "testrun.View": "SubmissionRunView",
	"enrolment.Extension": "ExtensionBody",
}

func capitalized(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
