package name

import (
	"strings"
	"time"
	_ "time/tzdata" // A bare container has no zone files.

	"podium/internal/text/fault"
)

// Zone returns the time zone of a name such as Europe/Berlin, or for none UTC.
func Zone(text string) (*time.Location, error) {
	zone, err := time.LoadLocation(strings.TrimSpace(text))
	if err != nil {
		return nil, fault.Invalid("invalid_zone", "%q is not a time zone. Write it like Europe/Berlin.", text)
	}
	return zone, nil
}
