package sheet

import (
	"bytes"

	"github.com/xuri/excelize/v2"

	"podium/internal/text/fault"
)

const (
	maxUnpackedBytes = 256 << 20
	// maxCells counts the empty cells before a far one too, since they are held.
	maxCells = 20_000_000
)

// readXLSX reads the visible worksheet whose header fits best, with cells as they are displayed,
// so that a number formatted with leading zeros keeps them.
func readXLSX(content []byte, columns []Column) ([]Row, error) {
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: maxUnpackedBytes})
	if err != nil {
		return nil, unreadable(err)
	}
	defer book.Close()
	best, chosen, rival := asHeader(record{}, columns), "", ""
	for _, name := range book.GetSheetList() {
		if visible, err := book.GetSheetVisible(name); err != nil || !visible {
			continue
		}
		if h := findHeader(xlsxRecords(book, name), columns); h.fit() > best.fit() {
			best, chosen, rival = h, name, ""
		} else if h.fit() == best.fit() && len(h.position) > 0 && len(h.missing) == 0 {
			rival = name
		}
	}
	if rival != "" {
		return nil, fault.Invalid("several_tables", "The worksheets %s and %s both hold such a table. Save each in a file of its own.", chosen,
			rival)
	}
	return best.collect(xlsxRecords(book, chosen), columns)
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
