package site

import "podium/internal/printing"

// HallConfig holds what an operator sets for printing, mail and sign-in.
type HallConfig struct {
	PrintCommand printing.Command
}
