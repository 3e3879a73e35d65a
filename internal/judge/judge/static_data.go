package judge

import (
	"context"
	"debug/elf"
	"errors"
	"math"

	"podium/internal/judge/sandbox"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// Memory counts once it is touched, so global arrays may be larger than the limit. Far above it, the
// linker or the kernel gives up instead, and each of those ways must end as MemoryLimit.
const (
	// linkableBytes is as far as ordinary code can address. A kernel may refuse to load more.
	linkableBytes = 2 << 30
	// loadableBytes keeps the verdict on still more from depending on the size of the host.
	loadableBytes = 16 << 30
)

var errStaticData = errors.New("the program's static data is too large")

var tooMuchStaticData = failed(spec.MemoryLimit, locale.Say("The program's global arrays are far larger than the memory limit."))

// staticBytes returns the memory that a native program's segments take, or 0 for any other file.
func staticBytes(path string) int64 {
	file, err := elf.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	var total int64
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD {
			total += int64(min(segment.Memsz, math.MaxInt64>>16))
		}
	}
	return total
}

// assess is that of the program, but knows the signal that the kernel sends to one that it cannot load.
func (s submission) assess(outcome sandbox.Outcome) attempt {
	tried := s.program.assess(outcome)
	if tried.verdict == spec.RuntimeError && outcome.Signal == "SIGSEGV" && s.staticBytes > max(s.limits.Memory, linkableBytes) {
		tried.ruling = tooMuchStaticData
	}
	return tried
}

// unloadable takes the place of the kind for a submission that has failed with errStaticData.
type unloadable struct{ kind }

func (unloadable) run(context.Context, *session, testCase) (attempt, error) {
	return attempt{ruling: tooMuchStaticData}, nil
}
