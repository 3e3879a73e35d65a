package problem

import (
	"context"

	"podium/internal/model/spec"
)

// edition is a problem as it stood at one time.
type edition struct {
	Title      string    `json:"title"`
	Kind       spec.Kind `json:"kind"`
	RevisionID int64     `json:"revision"`
	Ready      bool      `json:"ready"`
	Details    Details   `json:"details"`
}

// AsLent returns the problem for those who hold it only because it was public. Once it is private they keep
// what it was then, so that its owner can rewrite it for an exam.
func (p *Problem) AsLent() *Problem {
	last := p.lastPublic
	if last == nil {
		return p
	}
	former := *p
	former.Title, former.Kind, former.RevisionID, former.Ready = last.Title, last.Kind, last.RevisionID, last.Ready
	former.Details, former.Former = last.Details, true
	return &former
}

// KeepEdition notes a problem as it is stored, for AsLent, unless it has such a note. The caller holds its lock.
// Only a problem that an earlier release made private needs this from outside.
func (s *Service) KeepEdition(ctx context.Context, p *Problem) error {
	if p.lastPublic != nil {
		return nil
	}
	stored, err := s.load(ctx, p.ID, s.db.ForUpdate())
	if err == nil {
		p.lastPublic = &edition{stored.Title, stored.Kind, stored.RevisionID, stored.Ready, stored.Details}
	}
	return err
}
