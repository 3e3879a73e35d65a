package plain

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/format/tree"
	"podium/internal/text/fault"
)

// Pair is a test's two files.
type Pair struct{ Name, Input, Answer string }

// A pattern's first group is what comes before the word for the file's role, and its second what
// comes after. The two together are the same for an input and its answer.
var (
	inputPattern  = regexp.MustCompile(`(?i)^(.*)\.in(\d*)(?:\.txt)?$|^(.*)input(\d+)\.txt$`)
	answerPattern = regexp.MustCompile(`(?i)^(.*)\.(?:out?|ans)(\d*)(?:\.txt)?$|^(.*)output(\d+)\.txt$`)
	roleFolder    = regexp.MustCompile(`(?i)(^|/)(in|out|ans|inputs?|outputs?|answers?)/`)
	digitRuns     = regexp.MustCompile(`\d+|\D+`)
)

// testName returns the name of the test that a file belongs to under the pattern.
func testName(pattern *regexp.Regexp, file string) (name string, found bool) {
	match := pattern.FindStringSubmatch(roleFolder.ReplaceAllString(file, "$1"))
	if match == nil {
		return "", false
	}
	return strings.Join(match[1:], ""), true
}

// IsInput reports whether a file is named like a test's input.
func IsInput(file string) bool { return inputPattern.MatchString(file) }

// Pairs matches inputs with answers among files, in natural order, and returns the other files
// too. An input without an answer, or the reverse, is refused by name.
func Pairs(t *tree.Tree, files []string) (pairs []Pair, others []string, err error) {
	pairs, others, err = loosePairs(t, files)
	for _, pair := range pairs {
		if pair.Input == "" {
			return nil, nil, fault.Invalid("missing_file", "The answer %s has no input. Add %s.in, or remove it.", t.Path(pair.Answer),
				path.Base(pair.Name))
		}
	}
	for _, pair := range pairs {
		if pair.Answer == "" {
			return nil, nil, fault.Invalid("missing_file", "The input %s has no answer. Add %[2]s.out or %[2]s.ans.", t.Path(pair.Input),
				path.Base(pair.Name))
		}
	}
	return pairs, others, err
}

// loosePairs is Pairs, but leaves a missing side empty.
func loosePairs(t *tree.Tree, files []string) (pairs []Pair, others []string, err error) {
	byName := map[string]int{}
	for _, file := range files {
		if name, found := testName(inputPattern, file); found {
			if twin, taken := byName[strings.ToLower(name)]; taken {
				return nil, nil, fault.Invalid("ambiguous_test", "%s and %s are both the input of one test. Rename one of them.",
					t.Path(pairs[twin].Input), t.Path(file))
			}
			byName[strings.ToLower(name)] = len(pairs)
			pairs = append(pairs, Pair{Name: name, Input: file})
		}
	}
	for _, file := range files {
		name, isAnswer := testName(answerPattern, file)
		i, hasInput := byName[strings.ToLower(name)]
		switch {
		case IsInput(file):
		case isAnswer && !hasInput && path.Base(file) != "a.out":
			byName[strings.ToLower(name)] = len(pairs)
			pairs = append(pairs, Pair{Name: name, Answer: file})
		case isAnswer && hasInput && pairs[i].Answer == "":
			pairs[i].Answer = file
		default:
			others = append(others, file)
		}
	}
	slices.SortStableFunc(pairs, func(a, b Pair) int { return CompareNatural(a.Name, b.Name) })
	return pairs, others, nil
}

// CompareNatural orders names as people do, with 2 before 10.
func CompareNatural(a, b string) int {
	return slices.CompareFunc(digitRuns.FindAllString(a, -1), digitRuns.FindAllString(b, -1), func(a, b string) int {
		if isDigit(a[0]) && isDigit(b[0]) {
			a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
			return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
		}
		return cmp.Compare(strings.ToLower(a), strings.ToLower(b))
	})
}

func isDigit(char byte) bool { return '0' <= char && char <= '9' }
