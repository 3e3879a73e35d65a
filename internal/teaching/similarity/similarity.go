// Package similarity finds sources that resemble each other, by winnowing (Schleimer, Wilkerson and
// Aiken, 2003). It is pure, and knows no users or submissions.
//
// A source becomes tokens, and each run of gramTokens tokens a hash. In that hash an identifier is
// only the distance to its last use within the run, so renaming changes nothing, while a + a still
// differs from a + b. The smallest hash of each window is kept as a fingerprint. Sources are compared
// as sets of those, and no run crosses the end of a function, so their order does not matter. A
// fingerprint weighs less the more sources have it, since solutions to one problem share its idioms.
package similarity

import (
	"cmp"
	"math"
	"slices"
)

const (
	// MaxBytes is how much of a source is read.
	MaxBytes = 128 << 10

	gramTokens = 12
	// Any shared run of gramTokens + window - 1 tokens gives a shared fingerprint.
	window = 4
	// leastEvidence is how many rare fingerprints a pair needs to score 100%. Two one-line programs
	// that are equal show nothing.
	leastEvidence = 8
	// mostSharers is how many sources can have a fingerprint before it is taken for common knowledge.
	// It also keeps the work linear in the number of sources.
	mostSharers = 50
)

// Source is a text in a language, given by its id. Without one it is prose.
type Source struct{ Language, Text string }

// grams returns the hash of the run that begins at each token.
func grams(tokens []token) []uint64 {
	hashes := make([]uint64, max(0, len(tokens)-gramTokens+1))
	for start := range hashes {
		var hash uint64
		run := tokens[start : start+gramTokens]
		for i, t := range run {
			value := t.hash
			if t.named {
				value = 0
				for back := 1; back <= i && value == 0; back++ {
					if run[i-back].hash == t.hash {
						value = uint64(back)
					}
				}
			}
			hash = (hash + value + 1) * 0x9e3779b97f4a7c15
			hash ^= hash >> 29
		}
		hashes[start] = hash
	}
	return hashes
}

// Index collects the sources of one problem.
type Index struct {
	// given holds every run of the starter code.
	given  map[uint64]bool
	prints [][]uint64
}

// NewIndex returns an index that ignores whatever stands in the starters.
func NewIndex(starters ...Source) *Index {
	index := &Index{given: map[uint64]bool{}}
	for _, starter := range starters {
		for _, hash := range grams(tokenize(starter)) {
			index.given[hash] = true
		}
	}
	return index
}

// Add keeps a source's fingerprints. Pairs name sources by the order of adding, from 0.
func (x *Index) Add(source Source) {
	var prints []uint64
	for _, part := range parts(source) {
		hashes := grams(part)
		for start := 0; start == 0 && len(hashes) > 0 || start+window <= len(hashes); start++ {
			if least := slices.Min(hashes[start:min(start+window, len(hashes))]); !x.given[least] {
				prints = append(prints, least)
			}
		}
	}
	slices.Sort(prints)
	x.prints = append(x.prints, slices.Clone(slices.Compact(prints)))
}

// Pair is two sources, with First before Second, and how alike they are from 0 to 1.
type Pair struct {
	First, Second int
	Score         float64
}

// Pairs returns at most limit pairs that have something in common, the most alike first.
func (x *Index) Pairs(limit int) (pairs []Pair) {
	sharers := map[uint64][]int32{}
	for i, prints := range x.prints {
		for _, hash := range prints {
			sharers[hash] = append(sharers[hash], int32(i))
		}
	}
	// What only a pair shares weighs as much as what one source has alone.
	weight := func(sharing int) float64 {
		if sharing > mostSharers {
			return 0
		}
		return 1 / math.Sqrt(float64(max(sharing-1, 1)))
	}
	totals := make([]float64, len(x.prints))
	for i, prints := range x.prints {
		for _, hash := range prints {
			totals[i] += weight(len(sharers[hash]))
		}
	}
	best := func() {
		slices.SortFunc(pairs, func(a, b Pair) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.First-b.First, a.Second-b.Second) })
		pairs = pairs[:min(len(pairs), limit)]
	}
	for i, prints := range x.prints {
		shared := map[int32]float64{}
		for _, hash := range prints {
			if others := sharers[hash]; len(others) <= mostSharers {
				for _, other := range others[slices.Index(others, int32(i))+1:] {
					shared[other] += weight(len(others))
				}
			}
		}
		for other, common := range shared {
			pairs = append(pairs, Pair{i, int(other), min(1, common/max(math.Sqrt(totals[i]*totals[other]), leastEvidence))})
		}
		if len(pairs) > 8*limit {
			best()
		}
	}
	best()
	return pairs
}

// SharedLines returns the numbers of the lines of one source that also stand in another, in order.
// A line counts if most of its tokens do.
func (x *Index) SharedLines(source, other Source) (lines []int) {
	elsewhere := map[uint64]bool{}
	for _, hash := range grams(tokenize(other)) {
		elsewhere[hash] = !x.given[hash]
	}
	tokens := tokenize(source)
	hashes, balance, sharedUntil := grams(tokens), 0, 0
	for i, t := range tokens {
		if i < len(hashes) && elsewhere[hashes[i]] {
			sharedUntil = i + gramTokens
		}
		balance--
		if i < sharedUntil {
			balance += 2
		}
		if i+1 == len(tokens) || tokens[i+1].line != t.line {
			if balance > 0 {
				lines = append(lines, int(t.line))
			}
			balance = 0
		}
	}
	return lines
}
