package clics

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// scalar is a string, or the text of a number: some systems write ids without quotes.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	var number json.Number
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, (*string)(s))
	} else if err := json.Unmarshal(data, &number); err != nil {
		return fmt.Errorf("%.40s is neither a string nor a number", data)
	}
	*s = scalar(number)
	return nil
}

// decimal is a number, with or without quotes.
type decimal float64

func (d *decimal) UnmarshalJSON(data []byte) error {
	var number json.Number
	if json.Unmarshal(data, &number) != nil {
		return fmt.Errorf("%.40s is not a number", data)
	}
	// Null gives 0, and a number past the range an infinity, which its reader bounds.
	value, _ := number.Float64()
	*d = decimal(value)
	return nil
}

// instant is a TIME. Its zone may be a bare hour, which RFC 3339 does not allow.
type instant struct{ time.Time }

func (t *instant) UnmarshalJSON(data []byte) error {
	var text scalar
	if err := text.UnmarshalJSON(data); err != nil || text == "" {
		return err
	}
	spelled := strings.Replace(string(text), " ", "T", 1)
	for _, zone := range []string{"Z07:00", "Z07", "Z0700"} {
		if parsed, err := time.Parse("2006-01-02T15:04:05"+zone, spelled); err == nil {
			t.Time = parsed.UTC()
			return nil
		}
	}
	return fmt.Errorf("%.40q is not a time with a zone, like 2025-03-02T09:30:00Z", text)
}

// span is a RELTIME.
type span struct {
	time.Duration
	set bool
}

// Six digits of hours keep a span, and the sum of two, inside a time.Duration.
var spanPattern = regexp.MustCompile(`^([-+]?)0*(\d{1,6}):([0-5]?\d):([0-5]?\d(?:\.\d+)?)$`)

func (s *span) UnmarshalJSON(data []byte) error {
	var text scalar
	if err := text.UnmarshalJSON(data); err != nil || text == "" {
		return err
	}
	parts := spanPattern.FindStringSubmatch(string(text))
	if parts == nil {
		return fmt.Errorf("%.40q is not a length of time, like 1:30:00", text)
	}
	duration, err := time.ParseDuration(parts[1] + parts[2] + "h" + parts[3] + "m" + parts[4] + "s")
	*s = span{duration, true}
	return err
}

// penalty is whole minutes before version 2026-01, and a RELTIME from then on.
type penalty struct{ span }

func (p *penalty) UnmarshalJSON(data []byte) error {
	if minutes, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64); err == nil && minutes >= 0 && minutes < 1e6 {
		p.span = span{time.Duration(minutes * float64(time.Minute)), true}
		return nil
	}
	return p.span.UnmarshalJSON(data)
}

// sourceLink is the href of a submission's zip. A record is scored without it, so files in any other form give none.
type sourceLink string

func (l *sourceLink) UnmarshalJSON(data []byte) error {
	var files []struct{ Href string }
	if json.Unmarshal(data, &files) == nil && len(files) > 0 {
		*l = sourceLink(files[0].Href)
	}
	return nil
}
