package name_test

import (
	"testing"

	"podium/internal/text/name"
)

func TestASlugKeepsAccentedLettersWithoutTheirAccents(t *testing.T) {
	for text, want := range map[string]string{"Café Crème": "cafe-creme", "Ｓｔｒａßｅ 2": "strasse-2", "签到": ""} {
		if got := name.Slug(text); got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}
