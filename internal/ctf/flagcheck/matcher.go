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

// PerTeam reports whether each entrant has a flag of its own.
func PerTeam(flag spec.Secret) bool { return strings.Contains(flag.Value, spec.TeamMark) }

// patterns spares each attempt the compiling of its task's regular expressions.
var patterns = localcache.New[*regexp.Regexp](localcache.Limits{Size: 2000})

// Matcher says which flags are right for one task.
type Matcher struct {
	flags    []spec.Secret
	needsAll bool
	taskID   int64
	// key is nil unless a flag is per team. A team's hash is its id and the task's, enciphered as one
	// block: nobody can make one without the key, and with it a flag names its owner without a search.
	key cipher.Block
}

// MatcherOf returns the matcher of a task whose problem has that challenge. It must not be called under the
// contest's ledger lock.
func (s *Service) MatcherOf(ctx context.Context, contestID int64, task *contest.Task, challenge *spec.Challenge) (Matcher, error) {
	matcher := Matcher{flags: challenge.Flags, needsAll: needsAll(challenge), taskID: task.ID}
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

// TeamFlags returns the flags that are an entrant's own. For a regular expression, that is a short text which it matches.
func (m Matcher) TeamFlags(entrantID int64) (flags []string) {
	for _, flag := range m.flags {
		if PerTeam(flag) {
			flags = append(flags, example(m.own(flag, entrantID)))
		}
	}
	return flags
}

// own returns a flag with an entrant's hash in it.
func (m Matcher) own(flag spec.Secret, entrantID int64) spec.Secret {
	if !flag.Regexp {
		flag.Value = spec.TrimFlag(flag.Value)
	}
	if !PerTeam(flag) {
		return flag
	}
	block := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(entrantID)), uint64(m.taskID))
	m.key.Encrypt(block, block)
	hash := hex.EncodeToString(block)
	if flag.Regexp {
		// An escaped bracket begins no mark.
		flag.Value = strings.NewReplacer(`\\`, `\\`, `\[`, `\[`, spec.TeamMark, "(?:"+hash+")").Replace(flag.Value)
	} else {
		flag.Value = strings.ReplaceAll(flag.Value, spec.TeamMark, hash)
	}
	return flag
}

// hits adds to found the place of each flag that a text is for an entrant, and reports whether there is any. It tries
// every flag, and compares hashes, so that its time tells neither which flag was near nor how long one is.
func (m Matcher) hits(sent string, entrantID int64, found map[int]bool) (right bool) {
	for place, flag := range m.flags {
		if matches(m.own(flag, entrantID), sent) {
			found[place], right = true, true
		}
	}
	return right
}

// solves reports whether the flags that have been found are enough, given that the last one was right.
func (m Matcher) solves(found map[int]bool) bool { return !m.needsAll || len(found) == len(m.flags) }

func matches(flag spec.Secret, sent string) bool {
	if flag.Regexp {
		pattern, _ := patterns.Load(context.Background(), fmt.Sprintf("%#v", flag),
			func(context.Context) (*regexp.Regexp, error) { return flag.Pattern() })
		return pattern != nil && pattern.MatchString(sent)
	}
	if flag.IgnoreCase {
		sent, flag.Value = strings.ToLower(sent), strings.ToLower(flag.Value)
	}
	got, want := sha256.Sum256([]byte(sent)), sha256.Sum256([]byte(flag.Value))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1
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
