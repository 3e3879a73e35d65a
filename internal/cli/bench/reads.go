package bench

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"time"
)

// readFor returns how many pages a second 32 readers get. Each decodes its last one.
func readFor(length time.Duration, url string, pages int) float64 {
	var reads atomic.Int64
	began := time.Now()
	together(slices.Repeat([]func(){func() {
		r := dial(url)
		defer r.Close()
		var last []byte
		for last == nil || time.Since(began) < length {
			last = r.page(int(reads.Add(1))%pages + 1)
		}
		var page boardPage
		check(json.Unmarshal(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(last))))), &page))
		if len(page.Rows) == 0 {
			check(fmt.Errorf("%s gave a page without rows", url))
		}
	}}, 32)...)
	return float64(reads.Load()) / time.Since(began).Seconds()
}

func (r *run) measureReads() {
	c := r.usualContest()
	bare, baseline := r.startBaseline()
	defer bare.stop()
	source, sent := dial(c.url), 0
	defer source.Close()
	for number := 1; number <= c.pages(); number++ {
		page := source.page(number)
		baseline.fetch(http.MethodPut, fmt.Sprintf("/api/v1%s/board?page=%d", ctfPath, number), bytes.NewReader(page))
		sent += len(page)
	}
	length := time.Duration(r.sized(3000)) * time.Millisecond
	row := r.compare(Row{Name: "reads", What: "Board reads, while 20 solves a second arrive", Unit: "a second"}, 5, func() (rate float64) {
		together(func() { onSchedule(schedule(20, length), c.solve) }, func() { rate = readFor(length, c.url, c.pages()) })
		return rate
	}, func() float64 { return readFor(length, baseline.url, c.pages()) })
	c.checkBoard()
	r.report(row.atLeast(0.7).noting("%d pages of %d compressed bytes on average", c.pages(), sent/c.pages()))
}
