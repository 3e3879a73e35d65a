package judge

import (
	"context"
	"fmt"
	"strings"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// validateInputs gives each input to every validator. One that cannot be built is named in the compiler's message, and
// keeps no other from running.
func (s *session) validateInputs(ctx context.Context) (job.Result, error) {
	result := job.Result{Verdict: spec.Accepted}
	tests := s.cases()
	for _, test := range tests {
		result.Tests = append(result.Tests, job.TestResult{Name: test.Name, Verdict: spec.Accepted})
	}
	for _, validator := range s.job.Validators {
		built, err := s.buildSetterProgram(ctx, validator.Program)
		if fault.As(err) != nil {
			result.CompilerMessage += locale.Say("%s cannot be run:", validator.Path).String() + "\n" + err.Error() + "\n"
			continue
		} else if err != nil {
			return job.Result{}, err
		}
		// Scored packages repeat a test in many subtasks.
		objections := map[string]string{}
		for i, test := range tests {
			identity := fmt.Sprintf("%s %q", test.Input.Hash, validator.Args[test.Name])
			if _, asked := objections[identity]; !asked {
				if objections[identity], err = s.objectionOf(ctx, validator, built, test); err != nil {
					return job.Result{}, inTest(test.Name, err)
				}
			}
			if objections[identity] != "" && result.Tests[i].Verdict == spec.Accepted {
				result.Verdict, result.Tests[i].Verdict, result.Tests[i].JuryMessage = spec.WrongAnswer, spec.WrongAnswer, objections[identity]
			}
		}
	}
	return result, nil
}

// objectionOf returns "" for an input that is valid.
func (s *session) objectionOf(ctx context.Context, validator spec.Validator, built *program, test testCase) (string, error) {
	args, valid := validator.Args[test.Name], 0
	switch validator.Convention {
	case spec.Kattis:
		valid = kattisAccept
	case spec.CMS:
		args = append([]string{inputFile}, args...)
	}
	command := built.command(toolLimits(), args...)
	command.StdinFile, command.Mounts = test.inputPath, append(command.Mounts, mountAt(test.inputPath, inputFile))
	outcome, err := s.slot.jury.Run(ctx, command)
	if err != nil || outcome.Exceeded == "" && outcome.Signal == "" && outcome.ExitCode == valid {
		return "", err
	}
	// A traceback ends with its cause.
	said := strings.TrimSpace(string(outcome.Stderr))
	const shown = 600
	said = excerpt([]byte(said[max(0, len(said)-shown):]), shown)
	return strings.TrimSpace(validator.Path + ": " + howItEnded(outcome).String() + "\n" + said), nil
}
