package submission

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"
	"testing"

	"podium/internal/model/job"
)

func TestADigestIsThatOfTheFirstFormat(t *testing.T) {
	type firstFormat struct {
		Task, Language string
		Files          []job.File
		Flag           string `json:",omitempty"`
		Practice       bool
	}
	for _, sent := range []firstFormat{
		{Task: "A", Files: []job.File{}, Flag: "flag{<é>}"},
		{Task: "B", Language: "cpp", Practice: true, Files: []job.File{{Name: `a "b".cpp`, Content: []byte(strings.Repeat("x", 1<<20))}, {}}},
	} {
		text, _ := json.Marshal([]any{"problem", 7, sent})
		want := sha256.Sum256(text)
		request := Request{Task: sent.Task, Language: sent.Language, Files: InMemory(sent.Files...), Flag: sent.Flag, Practice: sent.Practice}
		request.RetryKey = "key"
		if got, err := newRetry(1, request, "problem", 7); err != nil || got.digest.String != hex.EncodeToString(want[:16]) {
			t.Errorf("the digest for task %s has changed: %v", sent.Task, err)
		}
	}
}
