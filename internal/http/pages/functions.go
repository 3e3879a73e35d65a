package pages

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/locale"
)

// functions returns what templates can call, in one language.
func functions(language locale.Language) template.FuncMap {
	return template.FuncMap{
		"t":           language.Text,
		"say":         language.Phrase,
		"reword":      language.Reword,
		"verdictName": func(verdict spec.Verdict) string { return language.Phrase(verdictNames[verdict]) },
		"phaseName":   func(phase score.Phase) string { return language.Phrase(phaseNames[phase]) },
		"showings":    spec.Showings,
		"verdicts":    spec.Verdicts,
		"span":        func(from, to time.Time) string { return span(language, to.Sub(from)) },

		"kinds":       spec.Kinds,
		"usualKind":   func() spec.Kind { return spec.BlankKinds()[0] },
		"kindName":    func(kind spec.Kind) string { return cmp.Or(language.Phrase(kind.Traits().Name), string(kind)) },
		"ruleSets":    score.InOrder,
		"traitsOf":    score.TraitsOf,
		"boardTraits": boardTraits,

		"encodings": func() []string { return encodings },
		"static":    staticPath,
		"markdown":  func(text string) template.HTML { return renderText(text, "") },
		"avatar":    contest.AvatarPath,
		"segment":   url.PathEscape,
		"filePath":  filePath,
		"iso":       iso,
		"time":      timeElement,
		"clock":     clock,
		"seconds":   func(ms int64) string { return strconv.FormatFloat(float64(ms)/1000, 'f', -1, 64) + "\u00a0s" },
		"kib":       func(kb int64) string { return size(kb << 10) },
		"size":      size,
		"join":      strings.Join,
		"upper":     func(text any) string { return strings.ToUpper(fmt.Sprint(text)) },
		"has":       slices.Contains[[]string],
		"add":       func(a, b int) int { return a + b },
		"json":      func(value any) (string, error) { text, err := json.Marshal(value); return string(text), err },
		// args names the parameters of a shared template, or the members of a JSON object: args "Name" .Name "Required" true.
		"args": func(pairs ...any) map[string]any {
			named := map[string]any{}
			for pair := range slices.Chunk(pairs, 2) {
				named[fmt.Sprint(pair[0])] = pair[len(pair)-1]
			}
			return named
		},
	}
}

// encodings is what people are offered for a file that is not Unicode.
var encodings = []string{"GB18030", "Big5", "Shift_JIS", "EUC-KR", "Windows-1252", "Windows-1251", "Windows-1250"}

var verdictNames = map[spec.Verdict]locale.Phrase{
	spec.Accepted:     locale.Say("Accepted"),
	spec.WrongAnswer:  locale.Say("Wrong answer"),
	spec.TimeLimit:    locale.Say("Time limit"),
	spec.MemoryLimit:  locale.Say("Memory limit"),
	spec.OutputLimit:  locale.Say("Output limit"),
	spec.RuntimeError: locale.Say("Runtime error"),
	spec.CompileError: locale.Say("Compile error"),
	spec.SystemError:  locale.Say("Judge error"),
}

var phaseNames = map[score.Phase]locale.Phrase{
	score.Upcoming: locale.Say("Upcoming"),
	score.Running:  locale.Say("Running"),
	score.Paused:   locale.Say("Paused"),
	score.Ended:    locale.Say("Ended"),
}

// filePath escapes a file's name, which may have folders, for an address.
func filePath(name string) string { return (&url.URL{Path: "/" + name}).EscapedPath()[1:] }

// instant reads the forms in which services hold a time.
func instant(value any) time.Time {
	switch value := value.(type) {
	case time.Time:
		return value
	case db.Time:
		return value.Time
	case *time.Time:
		if value != nil {
			return *value
		}
	}
	return time.Time{}
}

// iso returns a time for an attribute, or "" if it is not set.
func iso(value any) string {
	if at := instant(value); !at.IsZero() {
		return at.UTC().Format(time.RFC3339Nano)
	}
	return ""
}

// timeElement shows a time, which the browser puts into the reader's zone. The style "exact" adds
// the seconds, and leaves out the date if it is today's.
func timeElement(value any, style ...string) template.HTML {
	at := instant(value)
	if at.IsZero() {
		return ""
	}
	return template.HTML(fmt.Sprintf(`<time datetime="%s" data-style="%s">%s</time>`,
		iso(at), template.HTMLEscapeString(strings.Join(style, "")), at.UTC().Format("2006-01-02 15:04 UTC")))
}

// clock shows contest time as h:mm:ss.
func clock(elapsed time.Duration) string {
	if elapsed < 0 {
		return "-" + clock(-elapsed)
	}
	seconds := int64(elapsed.Seconds())
	return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}

func span(language locale.Language, length time.Duration) string {
	switch minutes := int(length.Round(time.Minute).Minutes()); {
	case minutes >= 72*60:
		return language.Text("%d days", (minutes+12*60)/(24*60))
	case minutes < 60:
		return language.Text("%d min", minutes)
	case minutes%60 == 0:
		return language.Text("%d h", minutes/60)
	default:
		return language.Text("%d h %d min", minutes/60, minutes%60)
	}
}

func size(bytes int64) string {
	value, units := float64(bytes), []string{"B", "KiB", "MiB", "GiB"}
	for value >= 1024 && len(units) > 1 {
		value, units = value/1024, units[1:]
	}
	return strings.TrimSuffix(strconv.FormatFloat(value, 'f', 1, 64), ".0") + "\u00a0" + units[0]
}
