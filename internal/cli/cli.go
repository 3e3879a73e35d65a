// Package cli holds Podium's commands: their flags, their output, and the wiring of the packages
// below. It has no rules of its own. Each command is one file that registers itself.
package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"os/signal"
	"slices"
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
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends a shutdown that is taking too long.
	context.AfterFunc(ctx, stop)

	if err := run(ctx, args); err != nil {
		fmt.Fprintln(os.Stderr, "podium:", err)
		return 1
	}
	return 0
}

func run(ctx context.Context, args []string) error {
	options := []kong.Option{
		kong.Name("podium"),
		kong.Description("Programming contests, capture the flag and homework, from one binary."),
		kong.DefaultEnvars("PODIUM"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(ctx, (*context.Context)(nil)),
	}
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		options = append(options, commands[name])
	}
	parser, err := kong.New(&struct{}{}, options...)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see podium --help)", err)
	}
	return command.Run()
}

// printJSON writes a command's result to standard output.
func printJSON(result any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}
