// Package importing moves things between a site and files in other systems' formats. The packages
// under format read and write those; this one stores what they read, whole or not at all.
package importing

import (
	"fmt"
	"io"
	"os"

	"podium/internal/authoring/reference"
	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/core/problem"
	"podium/internal/core/submission"
	"podium/internal/ctf/challenge"
	"podium/internal/ctf/entryform"
	"podium/internal/ctf/showcase"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/store/blob"
	"podium/internal/store/db"
	"podium/internal/teaching/course"
)

// MaxUploadBytes bounds one uploaded archive, as it is sent.
const MaxUploadBytes = 4 << 30

// Service imports into a site and exports from it.
type Service struct {
	db          *db.DB
	blobs       *blob.Dir
	audit       *audit.Log
	accounts    *account.Service
	problems    *problem.Service
	contests    *contest.Service
	enrolment   *enrolment.Service
	submissions *submission.Service
	references  *reference.Service
	challenges  *challenge.Service
	entryForms  *entryform.Service
	showcases   *showcase.Service
	courses     *course.Service

	// scratchDir holds uploads while they are read.
	scratchDir string
}

// New returns the imports and exports of a site.
func New(
	database *db.DB, blobs *blob.Dir, log *audit.Log, accounts *account.Service, problems *problem.Service, contests *contest.Service,
	entrants *enrolment.Service, submissions *submission.Service, references *reference.Service, challenges *challenge.Service,
	entryForms *entryform.Service, showcases *showcase.Service, courses *course.Service, scratchDir string,
) *Service {
	return &Service{
		db:          database,
		blobs:       blobs,
		audit:       log,
		accounts:    accounts,
		problems:    problems,
		contests:    contests,
		enrolment:   entrants,
		submissions: submissions,
		references:  references,
		challenges:  challenges,
		entryForms:  entryForms,
		showcases:   showcases,
		courses:     courses,
		scratchDir:  scratchDir,
	}
}

// inScratch runs work with a folder that is removed afterwards.
func (s *Service) inScratch(work func(dir string) error) error {
	dir, err := os.MkdirTemp(s.scratchDir, "transfer-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return work(dir)
}

// spool writes an upload to a file, since a zip is read from its end.
func spool(path string, upload io.Reader) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := io.Copy(file, upload); err != nil {
		return fmt.Errorf("receiving the upload: %w", err)
	}
	return file.Close()
}
