package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"podium/internal/judge/sandbox"
	"podium/internal/judge/workdir"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

const (
	nextInputFile = "nextpass.in"
	// stateFile is what a checker of Hydro's leaves for the submission's next pass as well as for its own.
	stateFile = "state.txt"
)

// multiPass runs a test of another kind again for as long as its checker or interactor accepts and writes a next input.
// Only the folder of that program lasts: the submission starts in an empty one each time.
type multiPass struct{ kind }

// pass is one run of a test.
type pass struct {
	number int
	// before holds what the setter's program had left after the last pass, and after takes what it leaves now.
	before, after string
}

// attach gives the setter's program its folder.
func (p *pass) attach(command *sandbox.Command) {
	readFeedback := command.Inspect
	command.Seed, command.Env = p.before, append(command.Env, fmt.Sprint("HYDRO_MULTI_PASS=", p.number))
	command.Inspect = func(files fs.FS) error {
		return errors.Join(readFeedback(files), workdir.CopyProducts(files, p.after, nil, juryDisk))
	}
}

func (k multiPass) run(ctx context.Context, s *session, test testCase) (attempt, error) {
	dir, err := workdir.MakeTemp(s.dir)
	if err != nil {
		return attempt{}, err
	}
	defer os.RemoveAll(dir)
	var longestMS, largestKB int64
	test.pass = &pass{}
	for most := cmp.Or(s.job.Revision.Passes, spec.UsualPasses); test.pass.number < most; {
		number := test.pass.number + 1
		test.pass = &pass{number: number, before: test.pass.after, after: filepath.Join(dir, fmt.Sprint(number))}
		if err := workdir.MakeFolder(test.pass.after); err != nil {
			return attempt{}, err
		}
		tried, err := k.kind.run(ctx, s, test)
		longestMS, largestKB = max(longestMS, tried.timeMS), max(largestKB, tried.memoryKB)
		tried.timeMS, tried.memoryKB = longestMS, largestKB
		test.inputPath = test.pass.after + ".in"
		if err != nil || tried.verdict != spec.Accepted || os.Rename(filepath.Join(test.pass.after, nextInputFile), test.inputPath) != nil {
			if number > 1 && tried.verdict != spec.Accepted {
				tried.juryMessage = locale.Say("In pass %d:", number).String() + "\n" + tried.juryMessage
			}
			return tried, err
		}
		test.copies = nil
		if state := filepath.Join(test.pass.after, stateFile); s.job.Revision.Checker.Convention == spec.Testlib && exists(state) {
			test.copies = []sandbox.Mount{mountAt(state, stateFile)}
		}
	}
	return attempt{}, fault.Invalid("too_many_passes", "The problem's program asked for more than the limit of %d passes.", test.pass.number)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
