package spec

import (
	"crypto/rand"
	"strings"
)

const standInPrefix = "no-flag-was-set-"

// StandInFlag returns a flag that nobody can find, for a challenge that was imported without one.
func StandInFlag() Secret { return Secret{Value: standInPrefix + rand.Text()} }

// IsStandIn reports whether the flag only holds the place of a real one.
func (s Secret) IsStandIn() bool { return strings.HasPrefix(s.Value, standInPrefix) }
