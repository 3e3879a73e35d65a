// Package difference lays two texts side by side and marks where they differ. It knows nothing of where they come from.
//
// The library's search gives up at a fixed depth, so its time grows only with the texts' length. Past about a hundred
// differences the marks are still true, but may cover more than they need to.
package difference

import (
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const (
	// MaxRows bounds a Table.
	MaxRows = 1000
	// context is how many equal rows are kept on each side of a difference.
	context = 3
	// maxLineBytes is where a line is cut for showing. It is compared whole.
	maxLineBytes = 2048
)

// Table is two texts, row by row.
type Table struct {
	Rows []Row `json:"rows"`
	// Removed and Added count the differing lines of the left and of the right text, listed or not.
	Removed int  `json:"removed"`
	Added   int  `json:"added"`
	Cut     bool `json:"cut,omitempty" doc:"There are more rows than are listed."`
}

// Row has a line of either text or of both, or stands for equal rows that are left out.
type Row struct {
	Left    *Line `json:"left,omitempty"`
	Right   *Line `json:"right,omitempty"`
	Differs bool  `json:"differs,omitempty"`
	Skipped int   `json:"skipped,omitempty"`
}

// Line is one line, in pieces.
type Line struct {
	Number int     `json:"number"`
	Pieces []Piece `json:"pieces"`
}

// Piece is a stretch of a line. One that is marked is not in the line beside it.
type Piece struct {
	Text   string `json:"text"`
	Marked bool   `json:"marked,omitempty"`
}

// OfSources compares two versions of a file, in which all but the kind of line end matters.
func OfSources(before, after string) Table {
	lines := func(text string) []string { return split(strings.ReplaceAll(text, "\r\n", "\n")) }
	left, right := lines(before), lines(after)
	return lay(left, right, lcs.DiffLines(left, right))
}

// OfOutputs compares an output with its answer, where the amount of blank space does not matter. If they have equally many
// lines, each is held against that of its own number: a search would pair one case's YES with another's.
func OfOutputs(output, answer string) Table {
	left, right := split(strings.TrimRight(output, " \t\r\n")), split(strings.TrimRight(answer, " \t\r\n"))
	leftWords, rightWords := squeezed(left), squeezed(right)
	if len(left) != len(right) {
		return lay(left, right, lcs.DiffLines(leftWords, rightWords))
	}
	var changes []lcs.Diff
	for i := range left {
		if leftWords[i] != rightWords[i] {
			changes = append(changes, lcs.Diff{Start: i, End: i + 1, ReplStart: i, ReplEnd: i + 1})
		}
	}
	return lay(left, right, changes)
}

func split(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func squeezed(lines []string) []string {
	plain := make([]string, len(lines))
	for i, line := range lines {
		plain[i] = strings.Join(strings.Fields(line), " ")
	}
	return plain
}

// layout fills a table. Its numbers count the lines of each text that have been dealt with.
type layout struct {
	Table
	left, right     []string
	atLeft, atRight int
}

func lay(left, right []string, changes []lcs.Diff) Table {
	l := &layout{Table: Table{Rows: []Row{}}, left: left, right: right}
	for _, change := range changes {
		l.addEqual(change.Start)
		l.Removed, l.Added = l.Removed+change.End-change.Start, l.Added+change.ReplEnd-change.ReplStart
		for (l.atLeft < change.End || l.atRight < change.ReplEnd) && !l.Cut {
			row := Row{Differs: true}
			if l.atLeft < change.End {
				row.Left = take(left, &l.atLeft)
			}
			if l.atRight < change.ReplEnd {
				row.Right = take(right, &l.atRight)
			}
			l.add(row)
		}
	}
	l.addEqual(len(left))
	return l.Table
}

// addEqual adds the equal rows up to a line of the left text, and folds those that are far from either end of them.
func (l *layout) addEqual(until int) {
	foldAt := l.atLeft + context
	for l.atLeft < until && !l.Cut {
		if skipped := until - context - foldAt; l.atLeft == foldAt && skipped > 1 {
			l.add(Row{Skipped: skipped})
			l.atLeft, l.atRight = l.atLeft+skipped, l.atRight+skipped
		}
		l.add(Row{Left: take(l.left, &l.atLeft), Right: take(l.right, &l.atRight)})
	}
}

func (l *layout) add(row Row) {
	l.Cut = len(l.Rows) == MaxRows
	if l.Cut {
		return
	}
	if row.Differs && row.Left != nil && row.Right != nil {
		markWords(row.Left, row.Right)
	}
	l.Rows = append(l.Rows, row)
}

func take(lines []string, at *int) *Line {
	text := lines[*at]
	*at++
	if len(text) > maxLineBytes {
		text = text[:maxLineBytes] + "…"
	}
	return &Line{Number: *at, Pieces: []Piece{{Text: strings.ToValidUTF8(strings.TrimSuffix(text, "\r"), "\uFFFD")}}}
}

var word = regexp.MustCompile(`[\pL\pN_]+|\s+|.`)

// markWords splits two whole lines into what they share and what they do not.
func markWords(left, right *Line) {
	leftWords, rightWords := word.FindAllString(left.Pieces[0].Text, -1), word.FindAllString(right.Pieces[0].Text, -1)
	left.Pieces, right.Pieces = []Piece{}, []Piece{}
	var done lcs.Diff
	for _, change := range lcs.DiffLines(leftWords, rightWords) {
		left.add(leftWords[done.End:change.Start], false)
		left.add(leftWords[change.Start:change.End], true)
		right.add(rightWords[done.ReplEnd:change.ReplStart], false)
		right.add(rightWords[change.ReplStart:change.ReplEnd], true)
		done = change
	}
	left.add(leftWords[done.End:], false)
	right.add(rightWords[done.ReplEnd:], false)
}

func (l *Line) add(words []string, marked bool) {
	if len(words) > 0 {
		l.Pieces = append(l.Pieces, Piece{strings.Join(words, ""), marked})
	}
}
