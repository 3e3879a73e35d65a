package route

import (
	"errors"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/http"
	"time"

	"podium/internal/text/fault"
)

// maxFieldBytes bounds all the text fields of a form together.
const maxFieldBytes = 1 << 20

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
	spool, err := c.openSpool()
	if err != nil {
		return nil, err
	}
	parts, spooled, fieldBytes := multipart.NewReader(upload, c.formBoundary()), map[string]*io.SectionReader{}, int64(0)
	for count := 1; ; count++ {
		part, err := parts.NextPart()
		// A form that merely ends too early gives an error that wraps io.EOF.
		if err == io.EOF { //nolint:errorlint
			break
		} else if err != nil {
			return nil, unreadableForm(err)
		} else if count > mostParts {
			return nil, fault.TooLarge("too_large", "The request has more than the limit of %d values.", mostParts)
		}
		content, err := spool.add(part)
		if err != nil {
			return nil, unreadableForm(err)
		}
		// Part.FileName would drop the folders.
		_, parameters, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		if name, isFile := parameters["filename"]; isFile {
			c.body.files = append(c.body.files, Attachment{name, content})
			continue
		}
		spooled[part.FormName()] = content
		fieldBytes += content.Size() + int64(len(part.FormName()))
		if fieldBytes > maxFieldBytes {
			return nil, fault.TooLarge("too_large", "The text fields have more than %d KiB. Send long text as a file.", maxFieldBytes>>10)
		}
	}
	c.body.at = time.Now()
	if err := c.awaitRoom(2 * costPerByte * fieldBytes); err != nil {
		return nil, err
	}
	fields := make(map[string]string, len(spooled))
	for name, content := range spooled {
		text, err := io.ReadAll(content)
		if err != nil {
			return nil, err
		}
		fields[name] = string(text)
	}
	return fields, nil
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
