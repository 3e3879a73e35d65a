package cli

import "podium/internal/site"

type hallFlags struct{ site.HallConfig }

// Validate is called by the parser.
func (f hallFlags) Validate() error { return f.Check() }

func (f hallFlags) apply(config *site.Config) { config.HallConfig = f.HallConfig }
