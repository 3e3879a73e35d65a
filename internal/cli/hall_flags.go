package cli

import "podium/internal/site"

type hallFlags struct{}

func (hallFlags) apply(*site.Config) {}
