// Package job holds what passes between the server and a judge: a job, and its result. It has
// types only, and knows no users or contests. Results are stored, and workers may be older than
// their server, so the JSON tags never change.
package job

import "podium/internal/model/spec"

// File is one submitted file. Its name is relative, with forward slashes.
type File struct {
	Name    string `json:"name"`
	Content []byte `json:"content"`
}

// Job asks for one submission to be judged.
type Job struct {
	Revision spec.Revision `json:"revision"`
	// Language is a language id. It is empty for an output-only problem.
	Language string `json:"language"`
	// Files holds the main file first. One without a name gets the language's usual name.
	Files []File `json:"files"`
	// StopAtFailure ends judging at the first test that fails. Otherwise every test is run, but for
	// those of a subtask that can no longer score.
	StopAtFailure bool `json:"stop_at_failure,omitempty"`
	// EveryTest runs even the tests that can no longer change the result.
	EveryTest bool `json:"every_test,omitempty"`
	// Seek puts off all stopping and skipping until a test has got one of these verdicts.
	Seek []spec.Verdict `json:"seek,omitempty"`
	// TimeFactor, if set, replaces that of the language.
	TimeFactor float64 `json:"time_factor,omitempty"`
	// Trial, if set, runs the submission once on this input instead of on the tests.
	Trial *Trial `json:"trial,omitempty"`
	// CheckOnly takes Files as the outputs for the tests, as an output-only problem does, whatever
	// the revision's kind. It is for trying a checker.
	CheckOnly bool `json:"check_only,omitempty"`
	// Validators, if there are any, are run on the inputs instead. A test that one refuses is WrongAnswer.
	Validators []spec.Validator `json:"validators,omitempty"`
}

// Blobs returns all that the job needs from the file store.
func (j Job) Blobs() []spec.Blob {
	return spec.Package{Revision: j.Revision, Validators: j.Validators}.Blobs()
}

// Trial is a run on an entrant's own input. Nothing is checked: its one TestResult is Accepted if
// the program ended well, scores nothing, and holds up to TrialOutputBytes of output.
type Trial struct {
	Input []byte `json:"input"`
}

// TrialOutputBytes bounds the output that a Trial returns.
const TrialOutputBytes = 64 << 10

// Result is the outcome of a job. A fault of the judge is an error, never a Result.
type Result struct {
	// Verdict is that of the first test that failed, or Accepted, or CompileError. Unless the job stops at a
	// failure, a sample that has no bearing on a problem's subtasks is passed over.
	Verdict spec.Verdict `json:"verdict"`
	Score   spec.Score   `json:"score"`
	// Subtasks holds a score for each of the revision's subtasks, in their order.
	Subtasks []spec.Score `json:"subtasks,omitempty"`
	// TimeMS and MemoryKB are the most that any test took.
	TimeMS          int64  `json:"time_ms"`
	MemoryKB        int64  `json:"memory_kb"`
	CompilerMessage string `json:"compiler_message,omitempty"`
	// Tests holds the tests that were run, in the revision's order.
	Tests []TestResult `json:"tests,omitempty"`
	// Found holds the tests of a suite whose list is not fixed yet, with what its report says of them.
	Found []spec.Test `json:"found,omitempty"`
	// Made holds the tests that a job has made whose revision lacked some. Their files are in the store.
	Made []spec.Test `json:"made,omitempty"`
}

// ExcerptBytes bounds each piece of text in a TestResult, but for the output of a Trial.
const ExcerptBytes = 2048

// TestResult is the outcome of one test. Its texts are valid UTF-8 without NUL.
type TestResult struct {
	Name     string       `json:"name"`
	Verdict  spec.Verdict `json:"verdict"`
	Score    spec.Score   `json:"score,omitempty"`
	TimeMS   int64        `json:"time_ms"`
	MemoryKB int64        `json:"memory_kb"`
	// JuryMessage says why the test failed, and may quote the answer.
	JuryMessage string `json:"jury_message,omitempty"`
	// EntrantMessage is what the checker wrote for the entrant to read.
	EntrantMessage string `json:"entrant_message,omitempty"`
	// Output and Errors are the start of what the program wrote, for a sample or a failed test.
	Output string `json:"output,omitempty"`
	Errors string `json:"errors,omitempty"`
}

// Language is one that a judge has installed.
type Language struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Extensions have their leading dot; the usual one is first.
	Extensions []string `json:"extensions"`
	Version    string   `json:"version"`
	// Compile and Run are the command lines as contestants should read them.
	Compile string `json:"compile,omitempty"`
	Run     string `json:"run"`
	// TimeFactor multiplies a problem's time limit.
	TimeFactor float64 `json:"time_factor"`
}
