package grading

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"path"
	"regexp"

	"podium/internal/core/contest"
)

// unsafeInFolder matches what some system refuses in a folder's name, or would read as a way out.
var unsafeInFolder = regexp.MustCompile(`[^\pL\pM\pN_-]+`)

// Sources returns what writes a zip of a contest's sources, as NAME-ID/TASK/SUBMISSION/FILE: those that
// count, or all. It refuses, if at all, before anything is written.
func (s *Service) Sources(ctx context.Context, seat *contest.Seat, group string, all bool) (write func(io.Writer) error, err error) {
	marks, err := s.Marks(ctx, seat.Contest, group)
	if err != nil {
		return nil, err
	}
	folders, counted := map[int64]string{}, map[int64]bool{}
	for _, row := range marks.Rows {
		folders[row.ID] = fmt.Sprintf("%.60s-%d", unsafeInFolder.ReplaceAllString(row.User+"_"+row.Name, "_"), row.ID)
		for _, cell := range row.Cells {
			counted[cell.Submission] = true
		}
	}
	submissions, err := s.submissions.WithFiles(ctx, seat.ID)
	return func(w io.Writer) error {
		archive := zip.NewWriter(w)
		for _, one := range submissions {
			task := seat.TaskByID(one.TaskID)
			if task == nil || folders[one.EntrantID] == "" || (!all && !counted[one.ID]) {
				continue
			}
			files, err := s.submissions.Source(ctx, seat.User, one.ID)
			if err != nil {
				return err
			}
			for _, file := range files {
				entry, err := archive.CreateHeader(&zip.FileHeader{
					Name: path.Join(folders[one.EntrantID], task.Label, fmt.Sprint(one.ID), file.Name), Method: zip.Deflate, Modified: one.ReceivedAt.Time,
				})
				if err == nil {
					err = file.CopyTo(entry)
				}
				if err != nil {
					return err
				}
			}
		}
		return archive.Close()
	}, err
}
