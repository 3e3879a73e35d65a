package submission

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

	"podium/internal/contest"
	"podium/internal/event"
	"podium/internal/memo"
	"podium/internal/spec"
)

// TeamMark stands in a flag for the part that differs between entrants.
const TeamMark = "[TEAM_HASH]"

// PerTeam reports whether each entrant has a flag of its own.
func PerTeam(flag spec.Secret) bool { return !flag.Regexp && strings.Contains(flag.Value, TeamMark) }

// patterns spares each attempt the compiling of its task's regular expressions.
var patterns = memo.New[*regexp.Regexp](memo.Limits{Size: 2000})

// Lock says which flags open one task.
type Lock struct {
	flags  []spec.Secret
	taskID int64
	// key is nil unless a flag is per team. A team's hash is its id and the task's, enciphered as one
	// block: nobody can make one without the key, and with it a flag names its owner without a search.
	key cipher.Block
}

// LockOf returns the lock of a task whose problem has that challenge. It must not be called under the
// contest's ledger lock.
func (s *Service) LockOf(ctx context.Context, contestID int64, task *contest.Task, challenge *spec.Challenge) (Lock, error) {
	lock := Lock{flags: challenge.Flags, taskID: task.ID}
	if !slices.ContainsFunc(lock.flags, PerTeam) {
		return lock, nil
	}
	secret, err := s.flagKey(ctx, contestID)
	if err == nil {
		lock.key, err = aes.NewCipher(secret)
	}
	return lock, err
}

func (s *Service) flagKey(ctx context.Context, contestID int64) (secret []byte, err error) {
	const query = "SELECT secret FROM flag_keys WHERE contest_id = ?"
	if found, err := s.DB.Find(ctx, &secret, query, contestID); found || err != nil {
		return secret, err
	}
	err = s.Ledger.Write(ctx, contestID, func(ctx context.Context) ([]event.Entry, error) {
		if found, err := s.DB.Find(ctx, &secret, query, contestID); found || err != nil {
			return nil, err
		}
		secret = make([]byte, 32)
		rand.Read(secret)
		return nil, s.DB.Exec(ctx, "INSERT INTO flag_keys (contest_id, secret) VALUES (?, ?)", contestID, secret)
	})
	return secret, err
}

// TeamFlags returns the flags that are an entrant's own.
func (l Lock) TeamFlags(entrantID int64) (flags []string) {
	for _, flag := range l.flags {
		if PerTeam(flag) {
			flags = append(flags, l.written(flag, entrantID))
		}
	}
	return flags
}

// written returns a flag that is no regular expression as an entrant has to send it.
func (l Lock) written(flag spec.Secret, entrantID int64) string {
	value := trimFlag(flag.Value)
	if !PerTeam(flag) {
		return value
	}
	block := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(entrantID)), uint64(l.taskID))
	l.key.Encrypt(block, block)
	return strings.ReplaceAll(value, TeamMark, hex.EncodeToString(block))
}

// opens reports whether what an entrant sent is right. It tries every flag, and compares hashes, so
// that its time tells neither which flag was near nor how long one is.
func (l Lock) opens(sent string, entrantID int64) (right bool) {
	for _, flag := range l.flags {
		if flag.Regexp {
			pattern, _ := patterns.Load(context.Background(), fmt.Sprintf("%#v", flag), func(context.Context) (*regexp.Regexp, error) { return flag.Pattern() })
			right = (pattern != nil && pattern.MatchString(sent)) || right
			continue
		}
		got, want := sent, l.written(flag, entrantID)
		if flag.IgnoreCase {
			got, want = strings.ToLower(got), strings.ToLower(want)
		}
		gotSum, wantSum := sha256.Sum256([]byte(got)), sha256.Sum256([]byte(want))
		right = subtle.ConstantTimeCompare(gotSum[:], wantSum[:]) == 1 || right
	}
	return right
}

// owner returns the entrant whose hash for this task stands anywhere in what was sent, or 0.
func (l Lock) owner(sent string) int64 {
	if l.key == nil {
		return 0
	}
	block := make([]byte, aes.BlockSize)
	for rest := []byte(sent); len(rest) >= 2*aes.BlockSize; rest = rest[1:] {
		if _, err := hex.Decode(block, rest[:2*aes.BlockSize]); err != nil {
			continue
		}
		if l.key.Decrypt(block, block); int64(binary.BigEndian.Uint64(block[8:])) == l.taskID {
			return int64(binary.BigEndian.Uint64(block))
		}
	}
	return 0
}
