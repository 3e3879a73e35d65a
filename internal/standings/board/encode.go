package board

import (
	"encoding/json"
	"strconv"
	"time"
)

// A busy board encodes every page twenty times a second, so rows are written by hand. A test holds
// the result equal to that of encoding/json.

// AppendJSON writes the page as JSON.
func (p *Page) AppendJSON(dst []byte) []byte {
	dst = appendInt(dst, `{"version":`, p.Version)
	dst = appendInt(dst, `,"total":`, p.Total)
	dst = strconv.AppendBool(append(dst, `,"frozen":`...), p.Frozen)
	dst = strconv.AppendBool(append(dst, `,"final":`...), p.Final)
	dst = appendInt(dst, `,"next_pull_after":`, p.NextPullAfter)
	dst = appendString(dst, `,"rules":`, string(p.Rules))
	dst = appendList(dst, `,"tasks":`, p.Tasks, (*Task).appendJSON)
	dst = appendList(dst, `,"rows":`, p.Rows, (*Row).appendJSON)
	return append(dst, '}')
}

func (t *Task) appendJSON(dst []byte) []byte {
	dst = appendString(dst, `{"label":`, t.Label)
	dst = appendUnlessEmpty(dst, `,"title":`, t.Title)
	dst = appendUnlessEmpty(dst, `,"category":`, t.Category)
	dst = appendUnlessEmpty(dst, `,"color":`, t.Color)
	dst = t.Value.Append(append(dst, `,"value":`...))
	dst = appendInt(dst, `,"solves":`, t.Solves)
	dst = appendIf(dst, `,"withdrawn":true`, t.Withdrawn)
	dst = appendIf(dst, `,"unreleased":true`, t.Unreleased)
	return append(dst, '}')
}

func (r *Row) appendJSON(dst []byte) []byte {
	dst = appendInt(dst, `{"rank":`, r.Rank)
	dst = appendInt(dst, `,"entrant":`, r.Entrant)
	dst = r.Score.Append(append(dst, `,"score":`...))
	dst = appendString(dst, `,"name":`, r.Name)
	dst = appendUnlessEmpty(dst, `,"organization":`, r.Organization)
	dst = appendUnlessEmpty(dst, `,"organization_kind":`, r.OrganizationKind)
	dst = appendUnlessEmpty(dst, `,"avatar":`, r.Avatar)
	dst = appendUnlessEmpty(dst, `,"country":`, r.Country)
	dst = appendUnlessEmpty(dst, `,"logo":`, r.Logo)
	dst = appendUnlessEmpty(dst, `,"photo":`, r.Photo)
	dst = appendIf(dst, `,"unofficial":true`, r.Unofficial)
	dst = appendIf(dst, `,"cheated":true`, r.Cheated)
	dst = appendInt(dst, `,"solved":`, r.Solved)
	dst = appendInt(dst, `,"penalty":`, r.Penalty)
	dst = appendUnlessZero(dst, `,"first_bloods":`, r.FirstBloods)
	if !r.LastSolveAt.IsZero() {
		dst = append(r.LastSolveAt.AppendFormat(append(dst, `,"last_solve_at":"`...), time.RFC3339), '"')
	}
	return append(r.appendCells(dst), '}')
}

func (r *Row) appendCells(dst []byte) []byte {
	if r.cellsJSON != nil {
		return append(dst, r.cellsJSON...)
	}
	return appendList(dst, `,"cells":`, r.Cells, (*Cell).appendJSON)
}

func (c *Cell) appendJSON(dst []byte) []byte {
	dst = appendString(dst, `{"task":`, c.Task)
	dst = appendIf(dst, `,"solved":true`, c.Solved)
	dst = appendUnlessZero(dst, `,"attempts":`, c.Attempts)
	dst = appendUnlessZero(dst, `,"pending":`, c.Pending)
	dst = appendUnlessZero(dst, `,"minute":`, c.Minute)
	dst = appendUnlessZero(dst, `,"blood":`, c.Blood)
	if !c.AtValue {
		dst = c.Score.Append(append(dst, `,"score":`...))
	}
	return append(dst, '}')
}

// MarshalJSON leaves out the score where it is the task's value, and only there.
func (c Cell) MarshalJSON() ([]byte, error) { return c.appendJSON(nil), nil }

func appendList[T any](dst []byte, key string, items []T, appendItem func(*T, []byte) []byte) []byte {
	dst = append(append(dst, key...), '[')
	for i := range items {
		dst = appendItem(&items[i], appendIf(dst, ",", i > 0))
	}
	return append(dst, ']')
}

func appendInt[T int | int64](dst []byte, key string, value T) []byte {
	return strconv.AppendInt(append(dst, key...), int64(value), 10)
}

func appendUnlessZero(dst []byte, key string, value int) []byte {
	if value == 0 {
		return dst
	}
	return appendInt(dst, key, value)
}

func appendIf(dst []byte, text string, wanted bool) []byte {
	if !wanted {
		return dst
	}
	return append(dst, text...)
}

func appendUnlessEmpty(dst []byte, key, value string) []byte {
	if value == "" {
		return dst
	}
	return appendString(dst, key, value)
}

func appendString(dst []byte, key, value string) []byte {
	dst = append(dst, key...)
	for i := range len(value) {
		if c := value[i]; c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			quoted, _ := json.Marshal(value) // A string always encodes.
			return append(dst, quoted...)
		}
	}
	return append(append(append(dst, '"'), value...), '"')
}
