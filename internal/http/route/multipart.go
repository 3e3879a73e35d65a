package route

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"mime"
	"mime/multipart"
	"net/http"

	"podium/internal/text/fault"
)

const (
	// maxFieldBytes bounds all the text fields of a form together, with the names of its files.
	maxFieldBytes = 1 << 20
	// maxPartHeader bounds the header of one part, which is held in memory.
	maxPartHeader = 16 << 10
)

// Attachment is a file of a form. Its name may have folders.
type Attachment struct {
	Name    string
	Content *io.SectionReader
}

// Attachments returns the files that ReceiveForm took in. They can be read until the handler returns.
func (c *Call) Attachments() []Attachment { return c.body.files }

// SendsForm reports whether the body is multipart/form-data.
func (c *Call) SendsForm() bool { return c.formBoundary() != "" }

func (c *Call) formBoundary() string {
	if mediaType, parameters, _ := mime.ParseMediaType(c.Request.Header.Get("Content-Type")); mediaType == "multipart/form-data" {
		return parameters["boundary"]
	}
	return ""
}

// ReceiveForm takes a form of at most that many bytes and parts onto the disk, and returns its text fields.
func (c *Call) ReceiveForm(mostBytes int64, mostParts int) (map[string]string, error) {
	upload, err := c.Upload(mostBytes)
	if err != nil {
		return nil, err
	}
	taken := form{fields: map[string]*io.SectionReader{}}
	if err := c.receive(func() error { return c.spoolForm(&taken, upload, mostParts) }); err != nil {
		return nil, err
	}
	if err := c.awaitRoom(2 * costPerByte * taken.textBytes); err != nil {
		return nil, err
	}
	fields := make(map[string]string, len(taken.fields))
	for name, content := range taken.fields {
		text, err := io.ReadAll(content)
		if err != nil {
			return nil, err
		}
		fields[name] = string(text)
	}
	return fields, nil
}

// form is what a form has beside its files.
type form struct {
	fields    map[string]*io.SectionReader
	textBytes int64
}

func (c *Call) spoolForm(into *form, upload io.Reader, mostParts int) error {
	spool, err := c.openSpool()
	if err != nil {
		return err
	}
	bounded := &io.LimitedReader{R: upload}
	parts := multipart.NewReader(bounded, c.formBoundary())
	for count := 1; ; count++ {
		// The library would hold 10 MiB of a header.
		bounded.N = maxPartHeader
		part, err := parts.NextPart()
		switch {
		case bounded.N == 0:
			return fault.TooLarge("too_large", "The header of a part has more than %d KiB.", maxPartHeader>>10)
		// A form that merely ends too early gives an error that wraps io.EOF.
		case err == io.EOF: //nolint:errorlint
			return nil
		case err != nil:
			return unreadableForm(err)
		case count > mostParts:
			return fault.TooLarge("too_large", "The request has more than the limit of %d values.", mostParts)
		}
		bounded.N = math.MaxInt64
		content, err := spool.add(part)
		if err != nil {
			return unreadableForm(err)
		}
		// Part.FileName would drop the folders.
		_, parameters, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		if name, isFile := parameters["filename"]; isFile {
			c.body.files = append(c.body.files, Attachment{name, content})
			into.textBytes += int64(len(name))
		} else {
			into.fields[part.FormName()] = content
			into.textBytes += content.Size() + int64(len(part.FormName()))
		}
		if into.textBytes > maxFieldBytes {
			return fault.TooLarge("too_large", "The text fields have more than %d KiB. Send long text as a file.", maxFieldBytes>>10)
		}
	}
}

// unreadableForm blames the form for what is neither a refusal already nor a failure of the disk.
func unreadableForm(err error) error {
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	_, ofDisk := errors.AsType[*fs.PathError](err)
	if tooLarge || ofDisk || fault.As(err) != nil {
		return err
	}
	return fault.Invalid("invalid_request", "The request is not valid (%s).", err.Error())
}
