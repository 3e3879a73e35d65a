package sheet

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// workbook has a header and one name, with more XML before the end tag of one element of one part.
func workbook(t testing.TB, part, endTag, more string) []byte {
	book := excelize.NewFile()
	_ = book.SetSheetCol("Sheet1", "A1", &[]string{"name", "Ada"})
	plain, _ := book.WriteToBuffer()
	parts, err := zip.NewReader(bytes.NewReader(plain.Bytes()), int64(plain.Len()))
	if err != nil {
		t.Fatal(err)
	}
	var changed bytes.Buffer
	archive := zip.NewWriter(&changed)
	for _, one := range parts.File {
		content, _ := readPart(one)
		if one.Name == part {
			content = bytes.Replace(content, []byte(endTag), []byte(more+endTag), 1)
		}
		to, _ := archive.Create(one.Name)
		_, _ = to.Write(content)
	}
	archive.Close()
	return changed.Bytes()
}

func blankRows(count int) string {
	var rows strings.Builder
	for line := 3; line < count; line++ {
		fmt.Fprintf(&rows, `<row r="%d"/>`, line)
	}
	return rows.String()
}

func readNames(content []byte) ([]Row, error) {
	rows, _, err := Read(bytes.NewReader(content), Options{}, []Column{{Name: "name"}})
	return rows, err
}

func TestAWorkbookIsReadOrRefusedWithoutBuildingWhatItWastes(t *testing.T) {
	for _, c := range []struct{ part, endTag, more, refusal string }{
		{"xl/styles.xml", "</cellXfs>", strings.Repeat("<xf/>", 200_000), "styles"},
		{"xl/sharedStrings.xml", "</sst>", strings.Repeat("<si/>", 500_000), "texts"},
		{"xl/worksheets/sheet1.xml", "</sheetData>", strings.Repeat(" ", 33<<20), "32 MiB"},
		{"xl/worksheets/sheet1.xml", "</sheetData>", blankRows(20_000) + `<row r="1048576"><c r="XFD1048576"/></row>`, ""},
	} {
		rows, err := readNames(workbook(t, c.part, c.endTag, c.more))
		if (c.refusal == "" && len(rows) != 1) || (c.refusal != "" && !strings.Contains(fmt.Sprint(err), c.refusal)) {
			t.Errorf("%s: got %d rows and %v", c.part, len(rows), err)
		}
	}
}

func BenchmarkBlankRows(b *testing.B) {
	for _, count := range []int{100_000, 1_000_000} {
		content := workbook(b, "xl/worksheets/sheet1.xml", "</sheetData>", blankRows(count))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if rows, err := readNames(content); len(rows) != 1 {
					b.Fatal(err)
				}
			}
		})
	}
}
