package sheet

import (
	"archive/zip"
	"bytes"
	"maps"
	"slices"

	"github.com/xuri/excelize/v2"

	"podium/internal/text/fault"
)

// maxCells counts the empty cells before a far one too, since they are held.
const maxCells = 20_000_000

// openXLSX opens the visible worksheet whose header fits best, with cells as they are displayed,
// so that a number formatted with leading zeros keeps them.
func openXLSX(content []byte, columns []Column) (found source, err error) {
	parts, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return found, unreadable(err)
	}
	if err := measure(parts); err != nil {
		return found, err
	}
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: maxUnpackedBytes})
	if err != nil {
		return found, unreadable(err)
	}
	found.close = func() { book.Close() }
	defer func() {
		if err != nil {
			book.Close()
		}
	}()
	var chosen, rival string
	found.header = asHeader(record{}, columns)
	for _, name := range book.GetSheetList() {
		if visible, err := book.GetSheetVisible(name); err != nil || !visible {
			continue
		}
		if h := findHeader(xlsxRecords(book, name), columns); h.fit() > found.fit() {
			found.header, chosen, rival = h, name, ""
		} else if h.fit() == found.fit() && len(h.position) > 0 && len(h.missing) == 0 {
			rival = name
		}
	}
	if rival != "" {
		return found, fault.Invalid("several_tables", "The worksheets %s and %s both hold such a table. Save each in a file of its own.",
			chosen, rival)
	}
	found.rows = xlsxRecords(book, chosen)
	if chosen == "" {
		return found, nil
	}
	merged, err := mergedBelow(parts, chosen, found.line)
	found.rows = fillDown(found.rows, merged)
	return found, err
}

// cell is a place in a worksheet. Its column counts from 0 and its line from 1.
type cell struct{ column, line int }

// fillDown gives each row the value of a cell that is merged over it, as a team's name is over its members.
func fillDown(rows records, lastLines map[cell]int) records {
	type filling struct {
		value    string
		lastLine int
	}
	return func(yield func(record, error) bool) {
		fillings := map[int]filling{}
		for row, err := range rows {
			for column, value := range row.cells {
				if last := lastLines[cell{column, row.line}]; last != 0 {
					fillings[column] = filling{value, last}
				}
			}
			maps.DeleteFunc(fillings, func(_ int, one filling) bool { return one.lastLine < row.line })
			// A row with nothing of its own is only a spare one, as in a template for three members.
			if slices.ContainsFunc(row.cells, func(value string) bool { return clean(value) != "" }) {
				for column, one := range fillings {
					row.cells = append(row.cells, make([]string, max(0, column+1-len(row.cells)))...)
					row.cells[column] = one.value
				}
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

func xlsxRecords(book *excelize.File, name string) records {
	return func(yield func(record, error) bool) {
		rows, err := book.Rows(name)
		if err != nil {
			yield(record{}, unreadable(err))
			return
		}
		defer rows.Close()
		for line, count := 1, 0; rows.Next(); line++ {
			cells, err := rows.Columns()
			count += len(cells) + 1
			if err != nil {
				err = unreadable(err)
			} else if count > maxCells {
				err = fault.TooLarge("table_too_large", "The table has more than the limit of %d cells. Split it.", maxCells)
			}
			if !yield(record{line, cells}, err) {
				return
			}
		}
		if err := rows.Error(); err != nil {
			yield(record{}, unreadable(err))
		}
	}
}
