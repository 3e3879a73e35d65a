// Package ctfcli reads folders of challenge.yml files, as CTFd's ctfcli keeps them. It reads rCDS's
// challenge.yaml too, and leaves what runs for a challenge to package services.
package ctfcli

import (
	"errors"
	"time"

	"podium/internal/format/tree"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// MaxChallenges bounds the files of one import.
const MaxChallenges = 5000

// Challenge is a flag problem, and what its file says about its place in a contest.
type Challenge struct {
	spec.Package
	// Path is where the upload keeps the file.
	Path     string
	Category string
	Points   event.Points
	Hidden   bool
	// ReleasesAt is nil for a challenge that has no time of its own.
	ReleasesAt *time.Time
	// Attempts limits each entrant's tries; 0 is no limit.
	Attempts int
	// Requires holds the titles of the challenges that must be solved first.
	Requires []string
	// ServiceRefusal says why the challenge goes in without its service.
	ServiceRefusal *fault.Error
}

// Import is what a folder held.
type Import struct {
	Challenges []Challenge
	// Refused has a fault, with file and line, for each file that was left out.
	Refused []error
}

// Read reads every challenge.yml in a folder or a zip, at any depth. One bad file is reported in
// the result while the rest go in.
func Read(path string, names tree.Names, into *blob.Dir) (result Import, err error) {
	err = tree.Visit(path, tree.Options{Names: names}, func(t *tree.Tree) error {
		result, err = ReadTree(t, into)
		return err
	})
	return result, err
}

// ReadTree is Read for a tree that is open.
func ReadTree(t *tree.Tree, into *blob.Dir) (Import, error) {
	var result Import
	for _, name := range t.Files("") {
		if !isChallengeFile(name) {
			continue
		}
		if len(result.Challenges)+len(result.Refused) == MaxChallenges {
			return Import{}, fault.TooLarge("too_many_problems", "The import holds more than the limit of %d challenges. Split it.", MaxChallenges)
		}
		challenge, err := readChallenge(t, name, into)
		if _, refused := errors.AsType[*fault.Error](err); refused {
			result.Refused = append(result.Refused, err)
		} else if err != nil {
			return Import{}, err
		} else {
			result.Challenges = append(result.Challenges, challenge)
		}
	}
	if len(result.Challenges)+len(result.Refused) == 0 {
		return Import{}, fault.Invalid("unknown_format", "No challenge.yml was found. Give a folder or zip that holds one for each challenge.")
	}
	warnOfTwins(result.Challenges)
	return result, nil
}

// warnOfTwins warns of each name that an earlier challenge has too.
func warnOfTwins(challenges []Challenge) {
	firstPath := map[string]string{}
	for i := range challenges {
		c := &challenges[i]
		if first, taken := firstPath[c.Title]; taken {
			c.Warnings = append(c.Warnings, locale.Say("The challenge in %s has the same name.", first).String())
		} else {
			firstPath[c.Title] = c.Path
		}
	}
}
