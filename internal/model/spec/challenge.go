package spec

import (
	"cmp"
	"regexp"
	"strings"

	"podium/internal/text/fault"
)

// The most that a challenge may hold.
const (
	MaxFlags     = 100
	MaxFlagBytes = 4096
	MaxHints     = 100
)

// Challenge is a problem that is solved by finding a secret.
type Challenge struct {
	// Flags are the right answers. Any one will do, unless AllFlags is set.
	Flags    []Secret `json:"flags"`
	AllFlags bool     `json:"all_flags,omitempty" doc:"Solving takes every flag, each sent by itself."`
	// Connection tells players how to reach the challenge. It is text, and nothing connects to it.
	Connection string `json:"connection,omitempty"`
	Hints      []Hint `json:"hints,omitempty"`
	// Service is nil unless something runs for the challenge.
	Service *Service `json:"service,omitempty"`
}

// Secret is one right flag.
type Secret struct {
	Value string `json:"value"`
	// Regexp makes Value a regular expression, in Go's syntax, that the whole flag must match.
	Regexp     bool `json:"regexp,omitempty"`
	IgnoreCase bool `json:"ignore_case,omitempty"`
}

// Pattern compiles a flag that is a regular expression.
func (s Secret) Pattern() (*regexp.Regexp, error) {
	// Compiling it alone first keeps a stray parenthesis from escaping the anchors.
	if _, err := regexp.Compile(s.Value); err != nil {
		return nil, err
	}
	if s.IgnoreCase {
		return regexp.Compile(`^(?i:` + s.Value + `)$`)
	}
	return regexp.Compile(`^(?:` + s.Value + `)$`)
}

// Validate refuses a challenge that cannot be solved, a nil one included. Its refusals name a flag
// by its position, since they may be logged.
func (c *Challenge) Validate() error {
	if c == nil || len(c.Flags) == 0 {
		return fault.Invalid("no_flags", "The challenge has no flag. Add at least one.")
	}
	if len(c.Flags) > MaxFlags || len(c.Hints) > MaxHints {
		return fault.TooLarge("too_many_flags", "A challenge may have at most %d flags and %d hints.", MaxFlags, MaxHints)
	}
	for i, flag := range c.Flags {
		if strings.TrimSpace(flag.Value) == "" || len(flag.Value) > MaxFlagBytes {
			return fault.Invalid("invalid_flag", "Flag number %d is empty or longer than %d bytes.", i+1, MaxFlagBytes)
		}
		if _, err := flag.Pattern(); flag.Regexp && err != nil {
			return fault.Invalid("invalid_flag",
				"Flag number %d is not a regular expression in RE2 syntax, which has no look-around and no back-references.", i+1)
		}
	}
	return cmp.Or(c.validateHints(), c.Service.Validate())
}
