package command

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"podium/internal/text/fault"
)

var typed = bufio.NewReader(os.Stdin)

// ask reads one line from standard input, and puts the question if a person is there.
func ask(ctx context.Context, question string) (string, error) {
	return prompt(ctx, question, func() (string, error) { return typed.ReadString('\n') })
}

// askSecret is ask without an echo.
func askSecret(ctx context.Context, question string) (string, error) {
	input := int(os.Stdin.Fd())
	state, err := term.GetState(input)
	if err != nil {
		return ask(ctx, question)
	}
	// An interrupt leaves the read hanging, so the echo is turned on again here.
	defer term.Restore(input, state) //nolint:errcheck
	defer fmt.Fprintln(os.Stderr)
	return prompt(ctx, question, func() (string, error) {
		secret, err := term.ReadPassword(input)
		return string(secret), err
	})
}

func prompt(ctx context.Context, question string, read func() (string, error)) (string, error) {
	if isTerminal(os.Stdin) {
		fmt.Fprint(os.Stderr, oneLine(question), " ")
	}
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil && line == "" {
			return "", fault.Invalid("no_answer", "Standard input ended before it answered %q.", question)
		}
		return strings.TrimRight(line, "\r\n"), nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
