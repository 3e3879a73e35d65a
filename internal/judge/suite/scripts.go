package suite

import (
	"context"
	"encoding/json"
	"path"
	"regexp"
	"slices"

	"podium/internal/judge/workdir"
	"podium/internal/model/job"
	"podium/internal/model/spec"
)

// pythonPlan is what python_tests.py is told.
type pythonPlan struct {
	Pytest bool     `json:"pytest"`
	Tests  []string `json:"tests"`
	HandIn []string `json:"hand_in"`
	Flags  []string `json:"flags"`
}

func (r *run) python(ctx context.Context) error {
	isTest := func(file job.File) bool { return r.Framework.NamesTestFile(file.Name) }
	plan := pythonPlan{r.Framework == spec.Pytest, arguments(r.teachers(isTest), isTest), arguments(r.HandIn, endingIn(".py")), r.Flags}
	python := r.Tools.python(r.environment)
	if plan.Pytest && r.Environment == "" {
		python = r.Tools.pytest()
	}
	return r.runPython(ctx, python, "python_tests.py", plan)
}

// sqlPlan is what sql_tests.py is told. Each model's query is compared with the student's file of the same base name.
type sqlPlan struct {
	Databases []string `json:"databases"`
	Models    []string `json:"models"`
	HandIn    []string `json:"hand_in"`
}

func (r *run) sql(ctx context.Context) error {
	isModel := func(file job.File) bool {
		return path.Dir(file.Name) == spec.ModelsFolder && path.Ext(file.Name) == ".sql"
	}
	isDatabase := func(file job.File) bool {
		return !isModel(file) && endingIn(".sql", ".db", ".sqlite", ".sqlite3")(file)
	}
	plan := sqlPlan{
		arguments(r.teachers(isDatabase), isDatabase),
		arguments(r.teachers(isModel), isModel),
		arguments(r.HandIn, endingIn(".sql")),
	}
	return r.runPython(ctx, r.Tools.programs["python3"], "sql_tests.py", plan)
}

func (r *run) runPython(ctx context.Context, python, script string, plan any) error {
	encoded, err := json.Marshal(plan)
	if err == nil {
		err = workdir.WriteFiles(r.kit, []job.File{driver(script), driver("podium_channel.py"), {Name: "plan.json", Content: encoded}})
	}
	if err != nil {
		return err
	}
	mounts, err := r.layScripts(endingIn(".py"))
	if err != nil {
		return err
	}
	command := r.command(r.Limits, python, "-X", "utf8", "-u", path.Join(kitDir, script))
	command.Mounts = append(command.Mounts, mounts...)
	return r.stream(ctx, "", command, asItIs)
}

var importsNodeTest = regexp.MustCompile(`["']node:test["']`)

func (r *run) node(ctx context.Context) error {
	isScript := endingIn(".js", ".mjs", ".cjs")
	mounts, err := r.layScripts(isScript)
	if err == nil {
		err = workdir.WriteFiles(r.kit, []job.File{driver("node_tests.cjs")})
	}
	tests := r.teachers(func(file job.File) bool { return isScript(file) && importsNodeTest.Match(file.Content) })
	for i := 0; i < len(tests) && err == nil; i++ {
		command := r.command(r.Limits, slices.Concat([]string{
			r.Tools.programs["javascript"], "--require", path.Join(kitDir, "node_tests.cjs"), "--v8-pool-size=1",
			"--test-reporter=dot", "--test-reporter-destination=/dev/null",
		}, r.Flags, []string{"./" + tests[i].Name})...)
		command.Mounts = append(command.Mounts, mounts...)
		err = r.stream(ctx, prefixAmong(len(tests), tests[i].Name), command, asItIs)
	}
	return err
}

// prefixAmong returns what tells the tests of one file or folder from those of the others, if there are any.
func prefixAmong(count int, name string) string {
	if count == 1 {
		return ""
	}
	return name + ": "
}
