package account

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
	"strings"
	"time"

	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// puzzleBits makes a puzzle take a million hashes on average.
const puzzleBits = 20

// Puzzle is work that a visitor does before signing up. It is for one name or address, which can only sign up once, so a
// solved one is of no use again and none is stored.
type Puzzle struct {
	Prefix string `json:"prefix" doc:"The proof is this and a number, such that its SHA-256 begins with enough zero bits. It lasts ten minutes."`
	Bits   int    `json:"bits" doc:"0 if the site asks for no proof."`
}

func puzzleFor(subject string) string { return "puzzle " + name.Key(strings.TrimSpace(subject)) }

// NewPuzzle returns the work for a user name or, where sign-up goes through a mailed link, for an address.
func (s *Service) NewPuzzle(ctx context.Context, subject string) (Puzzle, error) {
	policy, err := s.Policy(ctx)
	if err != nil || !policy.ProofOfWork {
		return Puzzle{}, err
	}
	seal, err := s.seal(ctx, puzzleFor(subject), time.Now().Add(10*time.Minute).Unix())
	return Puzzle{seal + ":", puzzleBits}, err
}

func (s *Service) checkProof(ctx context.Context, policy Policy, subject, proof string) error {
	if !policy.ProofOfWork {
		return nil
	}
	refusal := fault.Forbidden("proof_needed", "The check against robots is missing or has run out. Load the page again, and sign up there.")
	sum := sha256.Sum256([]byte(proof))
	if bits.LeadingZeros32(binary.BigEndian.Uint32(sum[:])) < puzzleBits {
		return refusal
	}
	seal, _, _ := strings.Cut(proof, ":")
	if genuine, err := s.isSealed(ctx, puzzleFor(subject), seal); !genuine {
		return cmp.Or(err, refusal)
	}
	return nil
}
