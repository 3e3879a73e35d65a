package judge

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"strings"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// outputOnly checks submitted files, one for each test. No code of the entrant's runs.
type outputOnly struct {
	checker checker
	files   map[string]job.File
}

func (k *outputOnly) prepare(ctx context.Context, s *session) (err error) {
	k.files = matchOutputs(s.job.Revision.Tests, s.job.Files)
	k.checker, err = s.buildChecker(ctx)
	return err
}

func (k *outputOnly) dependsOnName() bool { return true }

func (k *outputOnly) run(ctx context.Context, s *session, test testCase) (attempt, error) {
	file, submitted := k.files[test.Name]
	if !submitted {
		return attempt{ruling: failed(spec.WrongAnswer, locale.Say("No file is named %s.out.", test.Name))}, nil
	}
	tried := attempt{output: file.Content}
	if int64(len(file.Content)) > cmp.Or(s.job.Revision.Limits.OutputKB, defaultOutputKB)<<10 {
		tried.verdict = spec.OutputLimit
		return tried, nil
	}
	err := k.checker.read(test, bytes.NewReader(file.Content))
	if err == nil {
		tried.ruling, err = k.checker.rule(ctx, test)
	}
	return tried, err
}

// matchOutputs finds each test's file, by test name. Letter case and the extension do not matter,
// and neither do folders, as long as no other test has the same name without them.
func matchOutputs(tests []spec.Test, files []job.File) map[string]job.File {
	if len(tests) == 1 && len(files) == 1 {
		return map[string]job.File{tests[0].Name: files[0]}
	}
	byName := map[string]job.File{}
	for _, file := range files {
		name := strings.ToLower(file.Name)
		extension := path.Ext(name)
		// People zip the inputs along with their outputs.
		if extension == ".in" {
			continue
		}
		for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "/") {
			for _, key := range []string{rest, strings.TrimSuffix(rest, extension)} {
				if _, taken := byName[key]; !taken || rest == name {
					byName[key] = file
				}
			}
		}
	}
	sharing := map[string]int{}
	for _, test := range tests {
		sharing[strings.ToLower(path.Base(test.Name))]++
	}
	matched := map[string]job.File{}
	for _, test := range tests {
		name := strings.ToLower(test.Name)
		file, found := byName[name]
		if !found && sharing[path.Base(name)] == 1 {
			file, found = byName[path.Base(name)]
		}
		if found {
			matched[test.Name] = file
		}
	}
	return matched
}
