package sheet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"

	"podium/internal/text/fault"
)

// The library reads rows one at a time, but holds every element of the other parts, in some 200 bytes each.
const (
	// maxUnpackedBytes is some three times a worksheet of 10,000 people in 30 columns.
	maxUnpackedBytes = 32 << 20
	// maxTextElements are enough for 200,000 different texts, and maxOtherElements for thousands of styles.
	maxTextElements, maxOtherElements = 400_000, 100_000
)

// measure refuses a workbook that would take far more memory than a table needs, before any of it is parsed.
func measure(parts *zip.Reader) error {
	bytesLeft, textsLeft, othersLeft := uint64(maxUnpackedBytes), maxTextElements, maxOtherElements
	for _, part := range parts.File {
		if part.UncompressedSize64 > bytesLeft {
			return fault.TooLarge("table_too_large", "The table is past the limit of %d MiB. Split it.", maxUnpackedBytes>>20)
		}
		bytesLeft -= part.UncompressedSize64
		name := strings.ToLower(part.Name)
		if path.Dir(name) == "xl/worksheets" || path.Dir(name) == "xl/media" {
			continue
		}
		content, err := readPart(part)
		if err != nil {
			return unreadable(err)
		}
		elements := bytes.Count(content, []byte("<")) - bytes.Count(content, []byte("</"))
		if path.Base(name) == "sharedstrings.xml" {
			textsLeft -= elements
		} else {
			othersLeft -= elements
		}
		if textsLeft < 0 || othersLeft < 0 {
			return fault.TooLarge("table_too_large",
				"The workbook has more than the limit of %d texts or %d styles and other settings. Save the table as CSV.",
				maxTextElements/2, maxOtherElements)
		}
	}
	return nil
}

func readPart(part *zip.File) ([]byte, error) {
	content, err := part.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	whole := make([]byte, part.UncompressedSize64)
	_, err = io.ReadFull(content, whole)
	return whole, err
}

func partNamed(parts *zip.Reader, name string) ([]byte, error) {
	for _, part := range parts.File {
		if strings.EqualFold(strings.ReplaceAll(part.Name, `\`, "/"), name) {
			return readPart(part)
		}
	}
	return nil, &fs.PathError{Op: "reading", Path: name, Err: fs.ErrNotExist}
}

// worksheetPart returns the XML of the worksheet with a name.
func worksheetPart(parts *zip.Reader, name string) ([]byte, error) {
	var book struct {
		Sheets []struct {
			Name string `xml:"name,attr"`
			ID   string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
		Relationships []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	for _, part := range []string{"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} {
		content, err := partNamed(parts, part)
		if err != nil {
			return nil, err
		}
		if err := xml.Unmarshal(content, &book); err != nil {
			return nil, err
		}
	}
	for _, sheet := range book.Sheets {
		for _, relationship := range book.Relationships {
			if sheet.Name != name || relationship.ID != sheet.ID {
				continue
			}
			if whole, absolute := strings.CutPrefix(relationship.Target, "/"); absolute {
				return partNamed(parts, whole)
			}
			return partNamed(parts, path.Join("xl", relationship.Target))
		}
	}
	return nil, nil
}

var mergedRange = regexp.MustCompile(`mergeCell\s+ref\s*=\s*["']([A-Za-z]+\d+):([A-Za-z]+\d+)`)

// mergedBelow returns the last line of each cell beneath the header that is merged downwards, by its first. The library
// would build the whole worksheet for this, with every empty cell up to the farthest.
func mergedBelow(parts *zip.Reader, name string, headerLine int) (map[cell]int, error) {
	worksheet, err := worksheetPart(parts, name)
	if err != nil {
		return nil, unreadable(err)
	}
	lastLines := map[cell]int{}
	for _, merged := range mergedRange.FindAllSubmatch(worksheet, MaxRows) {
		column, first, firstErr := excelize.CellNameToCoordinates(string(merged[1]))
		_, last, lastErr := excelize.CellNameToCoordinates(string(merged[2]))
		if err := cmp.Or(firstErr, lastErr); err != nil {
			return nil, unreadable(err)
		}
		if first > headerLine && last > first {
			lastLines[cell{column - 1, first}] = last
		}
	}
	return lastLines, nil
}
