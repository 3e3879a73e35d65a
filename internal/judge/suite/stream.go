package suite

import (
	"bufio"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"time"

	"podium/internal/judge/report"
	"podium/internal/judge/sandbox"
	"podium/internal/judge/workdir"
	"podium/internal/model/job"
)

// A driver gets the secret on its standard input unless it is compiled in, and finds the tests to pass over in the kit's
// file "done", one on each line. It writes lines of the secret, a word and a test's name:
//
//	start NAME             before a test
//	why                    between what the test printed and why it failed
//	pass, fail, skip NAME  after it
//	refused                after a syntax error in the student's files
var statuses = map[string]report.Status{"pass": report.Passed, "fail": report.Failed, "skip": report.Skipped}

// transcript is what one process has said.
type transcript struct {
	lines []Line
	// open is the test that has started and not ended, or nil.
	open    *Line
	started time.Time
	// text is what has been printed since the last line of the driver's, and loose what came outside any test.
	text, loose ends
	refused     bool
}

// ends keeps the start and the end of a text, within what a result holds.
type ends struct{ head, tail string }

func (e *ends) add(text string) {
	const headBytes, tailBytes = job.ExcerptBytes * 5 / 8, job.ExcerptBytes * 2 / 8
	room := min(len(text), headBytes-len(e.head))
	e.head, e.tail = e.head+text[:room], e.tail+text[room:]
	if len(e.tail) > tailBytes {
		e.tail = "\n[...]\n" + e.tail[len(e.tail)-tailBytes:]
	}
}

func (e *ends) take() string {
	text := strings.Trim(e.head+e.tail, "\n")
	*e = ends{}
	return text
}

func (t *transcript) hear(word, name string) {
	status, isResult := statuses[word]
	switch {
	case word == "start":
		t.loose.add(t.text.take())
		t.open, t.started = &Line{Line: report.Line{Name: name}}, time.Now()
	case word == "refused":
		t.refused = true
	case t.open == nil:
	case word == "why":
		t.open.Output = t.text.take()
	case isResult && name == t.open.Name:
		t.open.Status, t.open.Message, t.open.Time = status, t.text.take(), time.Since(t.started)
		if status == report.Passed {
			t.open.Message = ""
		}
		t.lines, t.open = append(t.lines, *t.open), nil
	}
}

// listen runs a command once. It stops one that prints more than its limit.
func (r *run) listen(ctx context.Context, command sandbox.Command, tidy func(string) string) (*transcript, sandbox.Outcome, error) {
	// A pipe can be read only once, where a file could be opened again.
	in, feed, err := sandbox.Pipe()
	if err != nil {
		return nil, sandbox.Outcome{}, err
	}
	defer in.Close()
	_, err = feed.WriteString(r.secret + "\n")
	if err := errors.Join(err, feed.Close()); err != nil {
		return nil, sandbox.Outcome{}, err
	}
	printed, out, err := sandbox.Pipe()
	if err != nil {
		return nil, sandbox.Outcome{}, err
	}
	defer printed.Close()
	stop, heard := make(chan struct{}), make(chan struct{})
	command.Pipes, command.Stop = &sandbox.Pipes{In: in, Out: out}, stop
	said, capped := &transcript{}, &io.LimitedReader{R: printed, N: command.Limits.Output}
	go func() {
		defer close(heard)
		for lines := bufio.NewReaderSize(capped, 16<<10); ; {
			line, err := lines.ReadSlice('\n')
			before, event, ours := strings.Cut(string(line), r.secret+" ")
			said.text.add(tidy(before))
			if word, name, _ := strings.Cut(strings.TrimSuffix(event, "\n"), " "); ours {
				said.hear(word, name)
			}
			if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				break
			}
		}
		if capped.N == 0 {
			close(stop)
		}
	}()
	outcome, err := r.Box.Run(ctx, command)
	<-heard
	if capped.N == 0 {
		outcome.Exceeded = sandbox.OutputLimit
	}
	return said, outcome, err
}

func asItIs(text string) string { return text }

// stream runs a program with a driver in it until every test is done. The prefix goes before their names, and tidy
// is given each line that is printed.
func (r *run) stream(ctx context.Context, prefix string, command sandbox.Command, tidy func(string) string) error {
	done, list := map[string]bool{}, ""
	for r.wasted < budgetFactor*r.Limits.CPU {
		if err := workdir.WriteFile(filepath.Join(r.kit, "done"), strings.NewReader(list)); err != nil {
			return err
		}
		said, outcome, err := r.listen(ctx, command, tidy)
		if err != nil {
			return err
		}
		last := said.text.take()
		if said.refused {
			return &BuildError{last}
		}
		// The limits are each test's own, so one that has shared them with others gets another run.
		retries := said.open != nil && outcome.Exceeded != "" && len(said.lines) > 0
		if said.open != nil && !retries {
			outcome.Stderr = []byte(last)
			said.open.Died, said.open.Time = &outcome, outcome.CPU
			said.lines = append(said.lines, *said.open)
		}
		before := len(list)
		for _, line := range said.lines {
			if !done[line.Name] {
				list += line.Name + "\n"
				line.Name = prefix + line.Name
				r.add(line)
			}
		}
		for _, line := range said.lines {
			done[line.Name] = true
		}
		if before == 0 {
			r.explain(said, last, outcome)
		}
		if len(list) == before || said.open == nil && outcome.Succeeded() {
			r.count(outcome)
			return nil
		}
		if !retries {
			r.count(outcome)
		}
	}
	return nil
}

// explain keeps what a program's first run says of the tests that it will never come to.
func (r *run) explain(said *transcript, last string, outcome sandbox.Outcome) {
	text := said.loose.take()
	if len(said.lines) == 0 && said.open == nil {
		text = last
		if !outcome.Succeeded() {
			outcome.Stderr = []byte(last)
			r.result.Died = &outcome
		}
	}
	if r.result.Message == "" {
		r.result.Message = text
	}
}
