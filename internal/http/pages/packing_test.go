package pages

import (
	"bytes"
	"compress/gzip"
	"html/template"
	"io"
	"strings"
	"testing"
)

func TestAPageWithPackedPiecesUnpacksToItsText(t *testing.T) {
	rows, v := strings.Repeat("<tr><td>Ada</td></tr>", 5000), new(view)
	piece := pack(template.HTML(rows))
	var packedPage bytes.Buffer
	gzipPage(&packedPage, []byte("<td>Ada"+v.Include(piece)+v.Include(pack(""))+"<td>Ada"+v.Include(piece)), v.included)
	reader, err := gzip.NewReader(&packedPage)
	if err != nil {
		t.Fatal(err)
	}
	if page, err := io.ReadAll(reader); err != nil || string(page) != strings.Repeat("<td>Ada"+rows, 2) {
		t.Errorf("got %d bytes and %v", len(page), err)
	}
}

func TestPartsAreCutWholeAndOnce(t *testing.T) {
	const page = `<div><div class="a" id="outer"><div>x</div><divider></divider><p id="inner">y</p></div>` +
		`<a href="/" id="link"><abbr>z</abbr></a></div>`
	for ids, want := range map[string]string{
		"inner":       `<p id="inner">y</p>`,
		"inner outer": `<div class="a" id="outer"><div>x</div><divider></divider><p id="inner">y</p></div>`,
		"gone link":   `<a href="/" id="link"><abbr>z</abbr></a>`,
		`a"`:          "",
	} {
		if got := string(cutParts([]byte(page), strings.Fields(ids))); got != "<!doctype html>\n"+want {
			t.Errorf("%s: got %s", ids, got)
		}
	}
}
