// Podium runs programming contests, capture-the-flag contests and course homework from one binary.
package main

import (
	"os"

	"podium/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
