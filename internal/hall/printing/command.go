package printing

import (
	"context"
	"encoding/csv"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"podium/internal/store/db"
)

const (
	wakeTopic = "printing/changed"
	// commandPatience is how long the command may take for one printout.
	commandPatience = time.Minute
	// maxFailure bounds what is kept of the command's output, in bytes.
	maxFailure = 500
)

// Command is a program with its arguments. It gets each printout on its standard input.
type Command struct{ Words []string }

// UnmarshalText splits at spaces, except between double quotes, and checks that the program exists.
func (c *Command) UnmarshalText(text []byte) (err error) {
	line := strings.TrimSpace(string(text))
	if line == "" {
		return nil
	}
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma, reader.TrimLeadingSpace = ' ', true
	if c.Words, err = reader.Read(); err == nil {
		_, err = exec.LookPath(c.Words[0])
	}
	return err
}

// Run prints what is queued, oldest first, until ctx ends. Several nodes may run it at once.
func (s *Service) Run(ctx context.Context) {
	if !s.HasPrinter() {
		return
	}
	wakeups, cancel := s.bus.Wakeups(wakeTopic)
	defer cancel()
	for {
		if err := s.printQueued(ctx); err != nil && ctx.Err() == nil {
			slog.Error("printing failed", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-wakeups:
		case <-time.After(15 * time.Second):
		}
	}
}

func (s *Service) printQueued(ctx context.Context) error {
	var waiting []Printout
	err := s.db.Select(ctx, &waiting, selectPrintouts+"WHERE status = ? OR (status = ? AND changed_at < ?) ORDER BY id LIMIT 100",
		string(Queued), string(Printing), db.At(time.Now().Add(-2*commandPatience)))
	for i := 0; i < len(waiting) && err == nil; i++ {
		if waiting[i].Status == Printing {
			// Whether paper came out is unknown, so printing again is the jury's choice.
			_, err = s.advance(ctx, &waiting[i], Failed, "the server stopped while it was printing")
		} else {
			err = s.print(ctx, &waiting[i])
		}
	}
	return err
}

func (s *Service) print(ctx context.Context, p *Printout) error {
	if claimed, err := s.advance(ctx, p, Printing, ""); !claimed {
		return err
	}
	status, failure := Printed, ""
	if err := s.runCommand(ctx, p); err != nil {
		status, failure = Failed, strings.ToValidUTF8(strings.ReplaceAll(err.Error(), "\x00", ""), "")
	}
	_, err := s.advance(context.WithoutCancel(ctx), p, status, failure)
	return err
}

// runCommand keeps all that users wrote out of the arguments, where it could be taken for an option.
func (s *Service) runCommand(ctx context.Context, p *Printout) error {
	sheet, err := s.sheet(ctx, p)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, commandPatience)
	defer cancel()
	command := exec.CommandContext(ctx, s.command.Words[0], s.command.Words[1:]...)
	// The PODIUM_ variables hold passwords.
	command.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "PODIUM_") }),
		fmt.Sprint("PRINT_ID=", p.ID), "PRINT_NAME="+p.Name, "PRINT_TEAM="+p.Entrant.Name, "PRINT_SEAT="+p.Entrant.Location)
	var said beginning
	command.Stdin, command.Stdout, command.Stderr, command.WaitDelay = strings.NewReader(sheet), &said, &said, time.Second
	if err := command.Run(); err != nil && (command.ProcessState == nil || !command.ProcessState.Success()) {
		return fmt.Errorf("%w: %s", err, strings.TrimSpace(string(said)))
	}
	return nil
}

// beginning keeps the first bytes that are written to it.
type beginning []byte

func (b *beginning) Write(more []byte) (int, error) {
	*b = append(*b, more[:min(len(more), maxFailure-len(*b))]...)
	return len(more), nil
}
