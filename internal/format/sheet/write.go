package sheet

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"

	"podium/internal/model/spec"
)

// Table is what is written. A cell is an int, an int64, a float64 or a spec.Score, which become
// numbers; nil, which stays empty; a time.Time, written in RFC 3339; or text.
type Table struct {
	Header []string
	Rows   [][]any
}

func (t Table) lines() [][]any {
	header := make([]any, len(t.Header))
	for i, name := range t.Header {
		header[i] = name
	}
	return append([][]any{header}, t.Rows...)
}

// plainCell returns a number, nil or a string.
func plainCell(cell any) any {
	switch cell := cell.(type) {
	case nil, int, int64, float64:
		return cell
	case spec.Score:
		return cell.Points()
	case time.Time:
		return cell.Format(time.RFC3339)
	}
	return fmt.Sprint(cell)
}

// WriteCSV writes UTF-8 with a byte order mark, without which Excel garbles it. Text that a
// spreadsheet would run as a formula gets an apostrophe in front.
func WriteCSV(w io.Writer, table Table) error {
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	writer := csv.NewWriter(w)
	writer.UseCRLF = true
	for _, row := range table.lines() {
		texts := make([]string, len(row))
		for i, cell := range row {
			switch cell := plainCell(cell).(type) {
			case string:
				texts[i] = formulaStart.ReplaceAllString(cell, "$1'$2")
			case float64:
				texts[i] = strconv.FormatFloat(cell, 'f', -1, 64)
			case int, int64:
				texts[i] = fmt.Sprint(cell)
			}
		}
		if err := writer.Write(texts); err != nil {
			return err
		}
	}
	writer.Flush()
	return writer.Error()
}

// formulaStart also looks after each semicolon, tab and line break: where the list separator is
// not the comma, a spreadsheet starts a cell there.
var formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([ "]*[=+\-@＝＋－＠])`)

// WriteXLSX writes one worksheet with its header frozen. Text is stored as text, so it is never a
// formula and keeps its leading zeros.
func WriteXLSX(w io.Writer, table Table) error {
	book := excelize.NewFile()
	defer book.Close()
	stream, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	if err := stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return err
	}
	for i, row := range table.lines() {
		cells := make([]any, len(row))
		for j, cell := range row {
			cells[j] = plainCell(cell)
		}
		if err := stream.SetRow("A"+strconv.Itoa(i+1), cells); err != nil {
			return err
		}
	}
	if err := stream.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}
