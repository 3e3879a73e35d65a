package writeup

import (
	"context"
	"fmt"
	"io"

	"podium/internal/store/personal"
)

// Personal says what the write-ups hold of people. Those that other members of a team have sent stay.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "write_ups", User: "user_id", Export: "id, contest_id, task_id, name, sent_at", Erase: personal.Delete},
		},
		Export: s.exportPerson,
		Erase: func(ctx context.Context, person *personal.Person) error {
			sent, err := s.sentBy(ctx, person)
			for _, one := range sent {
				person.Files = append(person.Files, one.Hash)
			}
			return err
		},
	}
}

func (s *Service) sentBy(ctx context.Context, person *personal.Person) (sent []WriteUp, err error) {
	err = s.db.Select(ctx, &sent, "SELECT id, name, blob_hash FROM write_ups WHERE user_id = ? ORDER BY id", person.UserID)
	return sent, err
}

func (s *Service) exportPerson(ctx context.Context, person *personal.Person, archive *personal.Archive) error {
	sent, err := s.sentBy(ctx, person)
	for i := 0; i < len(sent) && err == nil; i++ {
		err = s.export(sent[i], archive)
	}
	return err
}

func (s *Service) export(one WriteUp, archive *personal.Archive) error {
	content, err := s.blobs.Open(one.Hash)
	if err != nil {
		return err
	}
	defer content.Close()
	to, err := archive.Create(fmt.Sprintf("write_ups/%d/%s", one.ID, one.Name))
	if err == nil {
		_, err = io.Copy(to, content)
	}
	return err
}
