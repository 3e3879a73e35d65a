package client

import (
	"bytes"
	"mime/multipart"

	"podium/internal/model/job"
)

// Form is a body that Call sends as multipart/form-data.
type Form struct {
	Type    string
	Content []byte
}

// NewForm returns a form of text fields and files.
func NewForm(fields map[string]string, files []job.File) (Form, error) {
	var content bytes.Buffer
	form := multipart.NewWriter(&content)
	for name, value := range fields {
		if err := form.WriteField(name, value); err != nil {
			return Form{}, err
		}
	}
	for _, file := range files {
		part, err := form.CreateFormFile("files", file.Name)
		if err != nil {
			return Form{}, err
		}
		_, _ = part.Write(file.Content) // A bytes.Buffer takes every write.
	}
	err := form.Close()
	return Form{form.FormDataContentType(), content.Bytes()}, err
}
