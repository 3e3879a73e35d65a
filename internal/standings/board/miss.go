package board

import (
	"cmp"
	"slices"

	"podium/internal/model/event"
	"podium/internal/model/spec"
)

// miss is a wrong flag under rules that count only solves. Most entries of a CTF are such, and they
// change no cell. So they wait in a list that takes a fifth of the memory and holds no pointer for
// the collector to follow, until a recheck, a ruling or other rules make submissions of them.
type miss struct {
	id, at, entrant, task int64
}

// setAside keeps an entry as a miss if it is one, and if no earlier entry has named its submission.
func (b *Board) setAside(entry event.Entry) bool {
	if !b.traits.SolvesOnly || entry.Kind != event.KindFlag || entry.Verdict != spec.WrongAnswer || b.submissions[entry.Submission] != nil {
		return false
	}
	// Flags get their ids under the ledger's lock, so this appends.
	if i, found := b.findMiss(entry.Submission); !found {
		b.misses = slices.Insert(b.misses, i, miss{entry.Submission, entry.At, entry.Entrant, entry.Task})
	}
	return true
}

func (b *Board) findMiss(id int64) (int, bool) {
	if last := len(b.misses) - 1; last < 0 || b.misses[last].id < id {
		return last + 1, false
	}
	return slices.BinarySearchFunc(b.misses, id, func(m miss, id int64) int { return cmp.Compare(m.id, id) })
}

// known returns a submission that an entry has named, or nil. It makes one of a miss.
func (b *Board) known(id int64) *submission {
	if s := b.submissions[id]; s != nil {
		return s
	}
	i, found := b.findMiss(id)
	if !found {
		return nil
	}
	m := b.misses[i]
	s := &submission{verdict: spec.WrongAnswer, judged: true, flag: true}
	s.Submission, s.At, b.submissions[id] = id, m.at, s
	b.entrant(m.entrant).cell(b.task(m.task)).insert(s)
	return s
}

// takeInMisses makes submissions of them all.
func (b *Board) takeInMisses() {
	for _, m := range b.misses {
		b.known(m.id)
	}
	b.misses = nil
}
