package sheet

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

var roster = []Column{
	{Name: "username", Aliases: []string{"学号"}, Required: true},
	{Name: "name", Aliases: []string{"姓名"}, Required: true},
	{Name: "email"},
}

func describe(content, charset string) string {
	rows, _, err := Read(strings.NewReader(content), Options{Charset: charset}, roster)
	if err != nil {
		return fault.Code(err) + ": " + err.Error()
	}
	var text strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&text, "%d %s/%s;", row.Line, row.Values["username"], row.Values["name"])
	}
	return text.String()
}

var utf16, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("username\tname\r\n007\t李\r\n")

var csvCases = []struct{ content, charset, want string }{
	{"username,name\n007,李\n", "", "2 007/李;"},
	{"\uFEFFUser Name;NAME;Class\r\n007 ; Li, L;3\r\n", "", "2 007/Li, L;"},
	{"Class 3, autumn\n\n姓名（必填）|学号*\r李|007\r\r|\r王|8", "", "4 007/李;7 8/王;"},
	{"sep=;\nusername;name\n=\"007\";a\nusername;name\n8\n", "", "3 007/a;5 8/;"},
	{"username, name\na, \"b\nc\"\nd,Robert \"Bob\" Lee\n", "", "2 a/b\nc;4 d/Robert \"Bob\" Lee;"},
	{utf16, "", "2 007/李;"},
	{utf16, "utf-8", "2 007/李;"},
	{"username,name\n1,\xc0\xee\n", "GBK", "2 1/李;"},
	{"username,name\n1,\xc0\xee\n", "", "charset_needed"},
	{"username,name\n1,\xc0\xee\n", "utf-8", "charset_needed"},
	{"username,name\n", "martian", "unknown_charset"},
	{"title\nusername,email\n", "", "missing_column: The header on line 2 lacks the column name"},
	{"1,a\n", "", "missing_column: The table has no header"},
	{"username,name,Name\n", "", "repeated_column"},
	{"username,name\n1,Li, L\n", "", "extra_cells: Line 2"},
	{"username,name\n1,\"a\n2,b\n", "", "broken_quote: A quote on line 2"},
	{"username,name\n2.02412E+11,a\n", "", "rounded_number: Line 2"},
	{"PK\x03\x04 cut short", "", "unreadable_table"},
}

func TestReadCSV(t *testing.T) {
	for _, c := range csvCases {
		if got := describe(c.content, c.charset); got != c.want && (strings.HasSuffix(c.want, ";") || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%q:\n got %q\nwant %q", c.content, got, c.want)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestReadXLSX(t *testing.T) {
	book := excelize.NewFile()
	check(t, book.SetCellValue("Sheet1", "A1", "Fill in the next sheet"))
	_, err := book.NewSheet("Roster")
	check(t, err)
	for cell, row := range map[string][]any{"A1": {"Class 3"}, "B3": {"学号", "姓名"}, "B4": {7, "李"}, "B6": {202412345678901, "王"}} {
		check(t, book.SetSheetRow("Roster", cell, &row))
	}
	zeros, err := book.NewStyle(&excelize.Style{CustomNumFmt: new("000")})
	check(t, err)
	check(t, book.SetCellStyle("Roster", "B4", "B4", zeros))
	saved := func() string {
		content, err := book.WriteToBuffer()
		check(t, err)
		return describe(content.String(), "")
	}
	if got := saved(); got != "4 007/李;6 202412345678901/王;" {
		t.Errorf("got %q", got)
	}
	check(t, book.SetSheetRow("Sheet1", "A2", &[]any{"username", "name"}))
	if got := saved(); !strings.HasPrefix(got, "several_tables") {
		t.Errorf("got %q", got)
	}
}

var written = Table{
	Header: []string{"username", "name", "score"},
	Rows:   [][]any{{"007", "=1+1", -5}, {"@a", "b;+c", 125 * spec.Point / 10}, {"李", nil, 1e6}},
}

func TestWrittenCSVHasNoFormula(t *testing.T) {
	var out bytes.Buffer
	check(t, WriteCSV(&out, written))
	if want := "\uFEFFusername,name,score\r\n007,'=1+1,-5\r\n'@a,b;'+c,12.5\r\n李,,1000000\r\n"; out.String() != want {
		t.Errorf("got %q", out.String())
	}
}

func TestWrittenXLSXKeepsTextAsText(t *testing.T) {
	var out bytes.Buffer
	check(t, WriteXLSX(&out, written))
	if got := describe(out.String(), ""); got != "2 007/=1+1;3 @a/b;+c;4 李/;" {
		t.Errorf("got %q", got)
	}
	book, err := excelize.OpenReader(&out)
	check(t, err)
	formula, _ := book.GetCellFormula("Sheet1", "B2")
	if kind, _ := book.GetCellType("Sheet1", "C3"); formula != "" || kind == excelize.CellTypeInlineString {
		t.Errorf("the formula %q, and a score of the type %v", formula, kind)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range csvCases {
		f.Add(c.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if _, _, err := Read(strings.NewReader(content), Options{}, roster); err != nil && fault.As(err) == nil {
			t.Errorf("not a refusal: %v", err)
		}
	})
}

func TestDecodingCopiesAFileAtMostTwice(t *testing.T) {
	content := bytes.Repeat([]byte("ada,Ada Lovelace\r\n"), 200_000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	text, err := Decode(content, "")
	runtime.ReadMemStats(&after)
	check(t, err)
	if copies := float64(after.TotalAlloc-before.TotalAlloc) / float64(len(content)); copies > 2.2 || len(text) != len(content)-200_000 {
		t.Errorf("%d bytes came of %.1f copies", len(text), copies)
	}
}
