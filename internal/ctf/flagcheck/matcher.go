package flagcheck

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/store/localcache"
)

// TeamMark stands in a flag for the part that differs between entrants.
const TeamMark = "[TEAM_HASH]"

// PerTeam reports whether each entrant has a flag of its own.
func PerTeam(flag spec.Secret) bool { return !flag.Regexp && strings.Contains(flag.Value, TeamMark) }

// patterns spares each attempt the compiling of its task's regular expressions.
var patterns = localcache.New[*regexp.Regexp](localcache.Limits{Size: 2000})

// Matcher says which flags are right for one task.
type Matcher struct {
	flags  []spec.Secret
	taskID int64
	// key is nil unless a flag is per team. A team's hash is its id and the task's, enciphered as one
	// block: nobody can make one without the key, and with it a flag names its owner without a search.
	key cipher.Block
}

// MatcherOf returns the matcher of a task whose problem has that challenge. It must not be called under the
// contest's ledger lock.
func (s *Service) MatcherOf(ctx context.Context, contestID int64, task *contest.Task, challenge *spec.Challenge) (Matcher, error) {
	matcher := Matcher{flags: challenge.Flags, taskID: task.ID}
	if !slices.ContainsFunc(matcher.flags, PerTeam) {
		return matcher, nil
	}
	secret, err := s.flagKey(ctx, contestID)
	if err == nil {
		matcher.key, err = aes.NewCipher(secret)
	}
	return matcher, err
}

func (s *Service) flagKey(ctx context.Context, contestID int64) (secret []byte, err error) {
	const query = "SELECT secret FROM flag_keys WHERE contest_id = ?"
	if found, err := s.db.Find(ctx, &secret, query, contestID); found || err != nil {
		return secret, err
	}
	err = s.ledger.Write(ctx, contestID, func(ctx context.Context) ([]event.Entry, error) {
		if found, err := s.db.Find(ctx, &secret, query, contestID); found || err != nil {
			return nil, err
		}
		secret = make([]byte, 32)
		rand.Read(secret)
		return nil, s.db.Exec(ctx, "INSERT INTO flag_keys (contest_id, secret) VALUES (?, ?)", contestID, secret)
	})
	return secret, err
}

// TeamFlags returns the flags that are an entrant's own.
func (m Matcher) TeamFlags(entrantID int64) (flags []string) {
	for _, flag := range m.flags {
		if PerTeam(flag) {
			flags = append(flags, m.written(flag, entrantID))
		}
	}
	return flags
}

// written returns a flag that is no regular expression as an entrant has to send it.
func (m Matcher) written(flag spec.Secret, entrantID int64) string {
	value := spec.TrimFlag(flag.Value)
	if !PerTeam(flag) {
		return value
	}
	block := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(entrantID)), uint64(m.taskID))
	m.key.Encrypt(block, block)
	return strings.ReplaceAll(value, TeamMark, hex.EncodeToString(block))
}

// matches reports whether what an entrant sent is right. It tries every flag, and compares hashes, so
// that its time tells neither which flag was near nor how long one is.
func (m Matcher) matches(sent string, entrantID int64) (right bool) {
	for _, flag := range m.flags {
		if flag.Regexp {
			pattern, _ := patterns.Load(context.Background(), fmt.Sprintf("%#v", flag),
				func(context.Context) (*regexp.Regexp, error) { return flag.Pattern() })
			right = (pattern != nil && pattern.MatchString(sent)) || right
			continue
		}
		got, want := sent, m.written(flag, entrantID)
		if flag.IgnoreCase {
			got, want = strings.ToLower(got), strings.ToLower(want)
		}
		gotSum, wantSum := sha256.Sum256([]byte(got)), sha256.Sum256([]byte(want))
		right = subtle.ConstantTimeCompare(gotSum[:], wantSum[:]) == 1 || right
	}
	return right
}

// owner returns the entrant whose hash for this task stands anywhere in what was sent, or 0.
func (m Matcher) owner(sent string) int64 {
	if m.key == nil {
		return 0
	}
	block := make([]byte, aes.BlockSize)
	for rest := []byte(sent); len(rest) >= 2*aes.BlockSize; rest = rest[1:] {
		if _, err := hex.Decode(block, rest[:2*aes.BlockSize]); err != nil {
			continue
		}
		m.key.Decrypt(block, block)
		if int64(binary.BigEndian.Uint64(block[8:])) == m.taskID {
			return int64(binary.BigEndian.Uint64(block))
		}
	}
	return 0
}
