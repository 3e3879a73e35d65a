package kattis

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"podium/internal/model/spec"
)

const (
	exactFile     = "podium.json"
	maxExactBytes = 32 << 20
)

// exact is what Podium adds to its exports, since the format cannot say all that a revision does.
// It counts only while the files that other judges go by are as they were written.
type exact struct {
	Fingerprint string        `json:"fingerprint"`
	Revision    spec.Revision `json:"revision"`
}

// decidesVerdicts reports whether a file of a package has a say in judging.
func decidesVerdicts(name string) bool {
	folder, _, _ := strings.Cut(name, "/")
	return slices.Contains([]string{configFile, domjudgeFile, "data", "output_validator", "output_validators", "include"}, folder)
}

// fingerprint sums up the judging files among those given by name.
func fingerprint(files map[string]spec.Blob) string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if decidesVerdicts(name) {
			_, _ = fmt.Fprintf(sum, "%q %s\n", name, files[name].Hash)
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// readExact returns the revision that Podium exported, or nil. Its tests are as they are meant to be.
func (r *reader) readExact() *spec.Revision {
	if !r.Tree.IsFile(exactFile) {
		return nil
	}
	content, err := r.Tree.Read(exactFile, maxExactBytes)
	r.Fail(err)
	files, held := map[string]spec.Blob{}, map[spec.Blob]bool{}
	for _, name := range r.Tree.Files("") {
		if decidesVerdicts(name) {
			files[name] = r.Blob(name)
			held[files[name]] = true
		}
	}
	// A package must not reach other problems' files in the store by naming their hashes.
	foreign := func(blob spec.Blob) bool { return !held[blob] }
	var stated exact
	if json.Unmarshal(content, &stated) != nil || stated.Fingerprint != fingerprint(files) ||
		slices.ContainsFunc(stated.Revision.Blobs(), foreign) {
		r.Warn("The package was changed after its export, so %s is ignored.", exactFile)
		return nil
	}
	r.Texts.KeepBytes = true
	return &stated.Revision
}
