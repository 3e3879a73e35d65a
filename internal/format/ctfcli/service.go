package ctfcli

import (
	"podium/internal/format/services"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

// readService gives the challenge what runs for it. A service that is refused leaves the rest of the challenge as it is.
func (r *reader) readService(into *blob.Dir) (refusal *fault.Error) {
	if r.Failed() {
		return nil
	}
	challenge := r.Revision.Challenge
	found, err := services.Read(r.Tree, r.name, challenge.Flags, into)
	r.Fail(err)
	challenge.Service, r.Warnings = found.Service, append(r.Warnings, found.Warnings...)
	if found.Refusal != nil {
		r.Warn("Its service is not deployed: %s", found.Refusal)
	}
	return found.Refusal
}
