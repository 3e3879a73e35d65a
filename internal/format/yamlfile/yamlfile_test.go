package yamlfile

import (
	"fmt"
	"strings"
	"testing"
)

func TestCostlyYAMLIsRefusedByItsLimit(t *testing.T) {
	keys := func(count int) (text string) {
		lines := make([]string, count)
		for i := range lines {
			lines[i] = fmt.Sprintf("  k%d: 1\n", i)
		}
		return "limits:\n" + strings.Join(lines, "")
	}
	for text, want := range map[string]string{
		"":            "",
		keys(MaxKeys): "",
		keys(50_000):  "1000 keys",
		"a: 1\na: 2":  "not valid",
		"a: &a [*a]":  "not valid",
		"a: [" + strings.Repeat("1,", MaxValues) + "1]": "250000 lines",
	} {
		var into map[string]any
		if err := Decode("a.yaml", text, &into); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}
