package ctfd

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"podium/internal/model/spec"
)

// How a column is written depends on the database under CTFd and on its version, so each of these
// types takes every spelling of its value. Null is the zero value.

type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || string(data) == "null" {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = text(data)
	return nil
}

func bare(data []byte) string {
	if string(data) == "null" {
		return ""
	}
	return strings.TrimSpace(strings.Trim(string(data), `"`))
}

// maxNumber keeps ids exact in JSON.
const maxNumber = 1 << 53

type number float64

func (n *number) UnmarshalJSON(data []byte) error {
	if bare(data) == "" {
		return nil
	}
	value, err := strconv.ParseFloat(bare(data), 64)
	if err != nil || math.IsNaN(value) || math.Abs(value) >= maxNumber {
		return fmt.Errorf("%.40s is not a number", data)
	}
	*n = number(value)
	return nil
}

func (n number) id() int64 { return int64(n) }

func (n number) score() spec.Score {
	most := spec.MaxScore.Points()
	return spec.RoundScore(min(max(float64(n), -most), most))
}

type boolean bool

func (b *boolean) UnmarshalJSON(data []byte) error {
	if bare(data) == "" {
		return nil
	}
	value, err := strconv.ParseBool(bare(data))
	if err != nil {
		return fmt.Errorf("%.40s is neither true nor false", data)
	}
	*b = boolean(value)
	return nil
}

// date is in UTC unless it names a zone.
type date struct{ time.Time }

func (d *date) UnmarshalJSON(data []byte) error {
	if bare(data) == "" {
		return nil
	}
	spelled := strings.Replace(bare(data), " ", "T", 1)
	for _, zone := range []string{"", "Z07:00", "Z07", "Z0700"} {
		if parsed, err := time.Parse("2006-01-02T15:04:05"+zone, spelled); err == nil {
			d.Time = parsed.UTC()
			return nil
		}
	}
	return fmt.Errorf("%.40s is not a time like 2024-09-22T17:00:25", data)
}

// requirements is a JSON column, which some databases export as a string of JSON.
type requirements struct{ Prerequisites []number }

func (r *requirements) UnmarshalJSON(data []byte) error {
	var document text
	if err := document.UnmarshalJSON(data); err != nil || document == "" {
		return err
	}
	var fields struct {
		Prerequisites []number `json:"prerequisites"`
	}
	if err := json.Unmarshal([]byte(document), &fields); err != nil {
		return fmt.Errorf("%.60s is not a challenge's requirements", data)
	}
	r.Prerequisites = fields.Prerequisites
	return nil
}
