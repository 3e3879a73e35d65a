package packages

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"podium/internal/format/draft"
	"podium/internal/format/plain"
	"podium/internal/format/tree"
	"podium/internal/text/fault"
)

// foreignFormats holds, by its name in lower case, the file in which a judge whose packages Podium does
// not read keeps limits, checker and scoring. Without that, the tests would be judged wrongly.
var foreignFormats = map[string]string{
	"task.yaml": "CMS", "problem.json": "TPS/QDUOJ", "problem.conf": "UOJ", "data.yml": "SYZOJ", "init.yml": "DMOJ",
	"config.yml": "Luogu/Sinol", "config.ini": "Vijos", "problem.cfg": "ejudge", "serve.cfg": "ejudge", "info.toml": "Library Checker",
	"content.xml": "Mooshak",
}

// commonNames are those of them that other tools use too.
var commonNames = []string{"config.yml", "data.yml", "problem.json"}

var judgingWords = regexp.MustCompile(`(?i)time|memory|limit|score|subtask|checker|judge|interact|spj|test|case|\.in\b|inputFile`)

func isAboutJudging(t *tree.Tree, name string) bool {
	if !slices.Contains(commonNames, strings.ToLower(name)) {
		return true
	}
	head, err := t.Head(name, draft.MaxTextBytes)
	return err != nil || judgingWords.Match(bytes.ReplaceAll(head, []byte{0}, nil))
}

// refuseForeign refuses a folder that is such a package.
func refuseForeign(t *tree.Tree) error {
	for _, name := range t.List("") {
		format := foreignFormats[strings.ToLower(name)]
		if strings.HasSuffix(name, ".cdf") {
			format = "Lemon"
		}
		// Files of these names lie in many a repository, but not beside tests.
		if format != "" && t.IsFile(name) && isAboutJudging(t, name) &&
			(plain.Detect(t) || slices.ContainsFunc(t.List(""), tree.IsArchive)) {
			return fault.Invalid(draft.UnsupportedCode,
				"%s marks a package of %s, whose settings Podium cannot read. Drop its tests into a new problem, and set the rest in the editor.",
				t.Path(name), format)
		}
	}
	return nil
}
