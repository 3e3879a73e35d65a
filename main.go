// Podium runs programming contests, capture-the-flag contests and course homework from one binary.
package main

import (
	"os"

	"podium/internal/cli/command"
)

func main() {
	os.Exit(command.Main(os.Args[1:]))
}
