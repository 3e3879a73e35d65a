package kattis

import (
	"fmt"
	"path"
	"slices"
	"strconv"

	"podium/internal/model/spec"
)

type writtenSettings struct {
	MaxScore      *float64  `yaml:"max_score,omitempty"`
	Aggregation   string    `yaml:"score_aggregation,omitempty"`
	RequirePass   []string  `yaml:"require_pass,omitempty"`
	ValidatorArgs *[]string `yaml:"output_validator_args,omitempty"`
}

func (w *writer) writeData() {
	revision := w.Revision
	var samples []spec.Test
	bySubtask := map[string][]spec.Test{}
	for _, test := range revision.Tests {
		if test.Sample {
			samples = append(samples, test)
		}
		// Samples score nothing in this format, so one that counts is a secret test as well.
		if !test.Sample || test.Subtask != "" {
			bySubtask[test.Subtask] = append(bySubtask[test.Subtask], test)
		}
	}
	w.writeGroup("data/sample", samples, writtenSettings{})
	if len(revision.Subtasks) == 0 {
		secret := bySubtask[""]
		if len(secret) == 0 {
			secret = samples
		}
		w.writeGroup("data/secret", secret, writtenSettings{})
		return
	}

	w.yaml("data/secret/"+groupFile, writtenSettings{MaxScore: new(revision.MaxScore().Points())})
	w.writeGroup("data/secret/0-unscored", bySubtask[""], writtenSettings{MaxScore: new(0.0)})
	folders := map[string]string{}
	for i, subtask := range revision.Subtasks {
		folders[subtask.Name] = "secret/" + numbered(i, len(revision.Subtasks), subtask.Name)
		settings := writtenSettings{MaxScore: new(subtask.Points.Points()), Aggregation: w.aggregation(subtask, bySubtask[subtask.Name])}
		for _, required := range subtask.Requires {
			settings.RequirePass = append(settings.RequirePass, folders[required])
		}
		w.writeGroup("data/"+folders[subtask.Name], bySubtask[subtask.Name], settings)
	}
}

// numbered returns a name that sorts in the given position.
func numbered(i, count int, name string) string {
	name = unsafeInName.ReplaceAllString(path.Base(name), "_")
	return fmt.Sprintf("%0*d-%.100s", len(strconv.Itoa(count)), i+1, name)
}

func (w *writer) aggregation(subtask spec.Subtask, tests []spec.Test) string {
	share := subtask.Points
	if subtask.Aggregate == spec.Sum {
		share /= spec.Score(len(tests))
	}
	if slices.ContainsFunc(tests, func(test spec.Test) bool { return test.Points != share && test.Points != share+1 }) {
		w.warn("The tests of the subtask %s have points of their own. Other judges will weigh them equally.", subtask.Name)
	}
	switch {
	case subtask.Aggregate == spec.Max:
		w.warn("The format cannot score the subtask %s by its best test. Other judges will add its tests up.", subtask.Name)
		return "sum"
	case subtask.Aggregate == spec.Min && w.Revision.Checker.Program == nil && w.Revision.Interactor == nil:
		return "pass-fail"
	}
	return string(subtask.Aggregate)
}

func (w *writer) writeGroup(folder string, tests []spec.Test, settings writtenSettings) {
	if len(tests) == 0 {
		return
	}
	common := w.validatorArgs(tests[0])
	if len(common) > 0 {
		settings.ValidatorArgs = &common
	}
	if settings.MaxScore != nil || settings.ValidatorArgs != nil {
		w.yaml(folder+"/"+groupFile, settings)
	}
	for i, test := range tests {
		base := folder + "/" + numbered(i, len(tests), test.Name)
		w.blob(base+".in", test.Input)
		w.blob(base+".ans", test.Answer)
		if args := w.validatorArgs(test); !slices.Equal(args, common) {
			w.yaml(base+".yaml", writtenSettings{ValidatorArgs: &args})
		}
	}
}

func (w *writer) validatorArgs(test spec.Test) []string {
	if !w.usesDefaultValidator() {
		return append([]string{}, test.CheckerArgs...)
	}
	options, args := w.Revision.Checker.Tokens, []string{}
	if test.Tokens != nil {
		options = *test.Tokens
	}
	if !options.IgnoreCase {
		args = append(args, "case_sensitive")
	}
	if options.ExactSpaces {
		args = append(args, "space_change_sensitive")
	}
	if options.AbsoluteTolerance != nil {
		args = append(args, "float_absolute_tolerance", fmt.Sprint(*options.AbsoluteTolerance))
	}
	if options.RelativeTolerance != nil {
		args = append(args, "float_relative_tolerance", fmt.Sprint(*options.RelativeTolerance))
	}
	return args
}
