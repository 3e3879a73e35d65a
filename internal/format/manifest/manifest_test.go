package manifest

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"podium/internal/text/fault"
)

const example = `slug: spring
title: 2027
starts_at: 2027-03-20 10:00 +01:00
ends_at: 2027-03-20T14:00:00Z
freezes_at:
tasks:
  - problems/fence/
  - &scored {path: 'problems\gate.zip', label: 007, points: 250}
  - <<: *scored
    path: web
    label: w
    requires: [007]
  - {problem: sum, color: "#112233"}
`

const exampleAsJSON = `{"Settings":{"ends_at":"2027-03-20T14:00:00Z","freezes_at":null,"slug":"spring",` +
	`"starts_at":"2027-03-20T10:00:00+01:00","title":"2027"},"Entries":[` +
	`{"Line":7,"Path":"problems/fence","Problem":"","Settings":{}},` +
	`{"Line":8,"Path":"problems/gate.zip","Problem":"","Settings":{"label":"007","points":{"curve":"static","initial":250}}},` +
	`{"Line":9,"Path":"web","Problem":"","Settings":{"label":"w","points":{"curve":"static","initial":250},"requires":["007"]}},` +
	`{"Line":13,"Path":"","Problem":"sum","Settings":{"color":"#112233"}}]}`

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	utf16 := []byte{0xff, 0xfe}
	for _, letter := range []byte(example) {
		utf16 = append(utf16, letter, 0)
	}
	for way, text := range map[string]string{
		"plain": example, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(example, "\n", "\r\n"), "UTF-16": string(utf16),
		"another spelling of the time": strings.Replace(example, "2027-03-20 10:00 +01:00", `"2027-03-20t10:00:00+01:00"`, 1),
		"an end marker":                example + "...\n",
	} {
		read, err := Parse([]byte(text))
		if got, _ := json.Marshal(read); err != nil || string(got) != exampleAsJSON {
			t.Errorf("%s: %s, %v", way, got, err)
		}
	}
}

func numbered(count int, format string) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, format, n)
	}
	return text.String()
}

var refused = map[string]string{
	"":                                    "has no slug",
	"- a":                                 "is not valid",
	"slug: a\nslug: b":                    "already defined",
	"slug: a\n---\nslug: b":               "only one contest",
	"slug: a\nends_at: 2027-03-20 10:00":  "not a time with a zone",
	"slug: a\ntasks: problems":            "is not valid",
	"slug: a\ntasks:\n- {label: A}":       "Line 3 of the contest file: A task needs either",
	"slug: a\ntasks: [../secret]":         "not beneath",
	"slug: a\ntasks: [/etc]":              "not beneath",
	"slug: a\ntasks:\n- p\n- p/a":         "Line 4 of the contest file: This overlaps with the task on line 3",
	"slug: a\ntasks:\n- color: #ff0000":   "in quotes",
	"slug: a\ndescription: &loop [*loop]": "nested 20 deep",
}

func TestAFaultyFileIsRefusedWithItsCause(t *testing.T) {
	large := map[string]string{
		"slug: a\n" + numbered(101, "k%d: 1\n"):                 "100 keys",
		"slug: a\ntasks:\n" + numbered(MaxEntries+1, "- p%d\n"): "more than 1000 tasks",
		"slug: a\n" + strings.Repeat("#", MaxBytes):             "past the limit",
		"slug: a\ntitle: &long " + strings.Repeat("x", 1<<16) + "\ntasks:\n" +
			numbered(100, "- {path: p%d, category: *long}\n"): "past the limit",
	}
	for _, cases := range []map[string]string{refused, large} {
		for text, cause := range cases {
			if _, err := Parse([]byte(text)); fault.As(err) == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%.60q gives %v, not %q", text, err, cause)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(example))
	for text := range refused {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		read, err := Parse(text)
		if err != nil {
			if fault.As(err) == nil {
				t.Fatalf("not a refusal: %v", err)
			}
			return
		}
		if _, err := json.Marshal(read); err != nil || Text(read.Settings, "slug") == "" {
			t.Fatalf("settings %s: %v", read.Settings, err)
		}
		for _, entry := range read.Entries {
			if fs.ValidPath(entry.Path) == (entry.Problem != "") {
				t.Fatalf("the entry %+v is neither a path inside the folder nor a problem", entry)
			}
		}
	})
}
