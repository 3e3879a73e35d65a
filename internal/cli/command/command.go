// Package command holds Podium's commands: their flags, their output, and the wiring of the packages
// below. It has no rules of its own. Each command is one file that registers itself.
package command

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

var commands = map[string]kong.Option{}

// register adds a top-level command. Its Run method may take a context.Context, which ends on
// SIGINT or SIGTERM.
func register(name, help string, command any) {
	commands[name] = kong.DynamicCommand(name, help, "", command)
}

// Main runs the command that args name, and returns the exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends a shutdown that is taking too long.
	context.AfterFunc(ctx, stop)

	err := run(ctx, args)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) || errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(os.Stderr, "podium:", printable(err.Error()))
	return 1
}

func newParser(ctx context.Context) (*kong.Kong, error) {
	options := []kong.Option{
		kong.Name("podium"),
		kong.Description("Programming contests, capture the flag and homework, from one binary."),
		kong.DefaultEnvars("PODIUM"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Help(helpWithExamples),
		kong.BindTo(ctx, (*context.Context)(nil)),
	}
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		options = append(options, commands[name])
	}
	return kong.New(&struct{}{}, options...)
}

func run(ctx context.Context, args []string) error {
	parser, err := newParser(ctx)
	if err != nil {
		return err
	}
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = append(slices.Clone(args[1:]), "--help")
	case args[0] == completeWord:
		for _, candidate := range completions(parser.Model.Node, args[1:]) {
			fmt.Println(candidate)
		}
		return nil
	}
	command, err := parser.Parse(args)
	if err != nil {
		reached, _ := descend(parser.Model.Node, args)
		return fmt.Errorf("%w (see %s --help)", err, strings.TrimSpace("podium "+nameOf(reached)))
	}
	// What runs for days keeps a log with times. All else speaks to the person who is waiting for it.
	if name := nameOf(command.Selected()); name == "serve" || name == "worker" {
		slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))
	} else {
		slog.SetDefault(slog.New(plainLog{}))
	}
	return command.Run()
}
