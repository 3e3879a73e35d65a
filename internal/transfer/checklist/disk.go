package checklist

import (
	"context"

	"podium/internal/store/disk"
	"podium/internal/text/locale"
)

// LowDisk returns a warning if this node's disk is nearly full, and otherwise nil.
func (s *Service) LowDisk() (*locale.Phrase, error) {
	free, err := s.disk.Free()
	if err != nil || free >= disk.LowBytes {
		return nil, err
	}
	return new(locale.Say("The server's disk has only %d MiB left. Once it is full, nothing can be submitted.", free>>20)), nil
}

func (i *inspection) checkDisk(context.Context) error {
	warning, err := i.LowDisk()
	if warning != nil {
		i.find(Warning, "disk_low", "", *warning)
	}
	return err
}
