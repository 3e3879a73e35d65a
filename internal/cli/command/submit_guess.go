package command

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"podium/internal/judge/judge"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

type remoteTask struct {
	Label, Title string
	Kind         spec.Kind
}

// chooseTask takes the task that is named, or else guesses from the first path. It refuses to
// choose between two, since the wrong one costs a penalty.
func chooseTask(tasks []remoteTask, named string, paths []string) (remoteTask, error) {
	if len(tasks) == 0 {
		return remoteTask{}, fault.NotFound("task_not_found", "The contest has no task that is open to you yet.")
	}
	var found []remoteTask
	if named != "" {
		found = matching(tasks, func(task remoteTask) bool { return name.Key(task.Label) == name.Key(named) })
		if len(found) == 0 {
			found = matching(tasks, func(task remoteTask) bool { return task.isCalled(named) })
		}
	} else {
		tasks = matching(tasks, func(task remoteTask) bool { return (task.Kind.Traits().Sends == spec.SendsFlag) == (len(paths) == 0) })
		if len(tasks) == 0 {
			return remoteTask{}, fault.NotFound("task_not_found", "No open task takes that. Give a file for a problem, and --flag for a challenge.")
		}
		found = tasks
		if len(tasks) > 1 && len(paths) > 0 {
			found = guessTasks(tasks, paths[0])
		}
	}
	if len(found) == 1 {
		return found[0], nil
	}
	if len(found) == 0 {
		found = tasks
	}
	choices := mapped(found, func(task remoteTask) string { return task.Label + " (" + task.Title + ")" })
	return remoteTask{}, fault.Invalid("task_not_chosen", "Choose one of these tasks with --task: %s.", strings.Join(choices, ", "))
}

// guessTasks returns the tasks that the name of a file, or of its folder, points to.
func guessTasks(tasks []remoteTask, path string) []remoteTask {
	stem, folder := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), filepath.Base(filepath.Dir(path))
	// The first word is the a of a_slow.py and A2.cpp.
	first := ""
	if parts := wordsOf(stem); len(parts) > 0 {
		first = parts[0]
	}
	const shortestWord = 3
	for _, points := range []func(remoteTask) bool{
		func(task remoteTask) bool { return task.isCalled(stem) || task.isCalled(folder) },
		func(task remoteTask) bool {
			return task.isCalled(first) || task.isCalled(strings.TrimRight(first, "0123456789"))
		},
		func(task remoteTask) bool {
			return slices.ContainsFunc(wordsOf(task.Title), func(word string) bool {
				return len(word) >= shortestWord && (word == first || word == name.Key(folder))
			})
		},
	} {
		if found := matching(tasks, points); len(found) > 0 {
			return found
		}
	}
	return nil
}

func matching(tasks []remoteTask, wanted func(remoteTask) bool) []remoteTask {
	return slices.DeleteFunc(slices.Clone(tasks), func(task remoteTask) bool { return !wanted(task) })
}

// isCalled reports whether a text is the task's label or title, case and punctuation aside.
func (t remoteTask) isCalled(text string) bool {
	squeezed := func(text string) string { return strings.Join(wordsOf(text), "") }
	return squeezed(text) != "" && (squeezed(text) == squeezed(t.Label) || squeezed(text) == squeezed(t.Title))
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(name.Key(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// guessLanguage chooses among the languages that a site offers and a contest allows, as podium judge would.
func guessLanguage(offered []job.Language, allowed []string, files []job.File) (string, error) {
	builtIn, err := judge.Catalog("")
	if err != nil {
		return "", err
	}
	var choices []judge.Declared
	for _, language := range offered {
		var choice judge.Declared
		if at := slices.IndexFunc(builtIn, func(declared judge.Declared) bool { return declared.ID == language.ID }); at >= 0 {
			choice = builtIn[at]
		}
		choice.ID, choice.Extensions = language.ID, language.Extensions
		if len(allowed) == 0 || slices.Contains(allowed, language.ID) {
			choices = append(choices, choice)
		}
	}
	if id := judge.Detect(choices, files); id != "" {
		return id, nil
	}
	ids := mapped(choices, func(choice judge.Declared) string { return choice.ID })
	return "", fault.Invalid("unknown_language", "The file's extension fits no language of this contest. Choose one with --language: %s.",
		strings.Join(ids, ", "))
}
