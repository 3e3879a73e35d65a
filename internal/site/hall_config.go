package site

// HallConfig holds what an operator sets for printing, mail and sign-in.
type HallConfig struct{}
