package cli

import (
	"podium/internal/printing"
	"podium/internal/site"
)

type hallFlags struct {
	PrintCommand printing.Command `help:"The program that prints its standard input, such as \"lp -d hall\". No shell reads it." placeholder:"COMMAND"`
}

func (f hallFlags) apply(config *site.Config) {
	config.HallConfig = site.HallConfig{PrintCommand: f.PrintCommand}
}
