package route

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"podium/internal/text/fault"
)

// Upload returns the request's body, which fails past the limit or if it stalls.
func (c *Call) Upload(limit int64) (io.Reader, error) {
	if c.Request.ContentLength > limit {
		return nil, &http.MaxBytesError{Limit: limit}
	}
	return patientReader{http.MaxBytesReader(c.Writer, c.Request.Body, limit), http.NewResponseController(c.Writer)}, nil
}

// patientReader lets a body take any time as long as it keeps coming.
type patientReader struct {
	body       io.Reader
	connection *http.ResponseController
}

func (p patientReader) Read(into []byte) (int, error) {
	_ = p.connection.SetReadDeadline(time.Now().Add(bodyPatience))
	count, err := p.body.Read(into)
	if err == nil {
		return count, nil
	}
	// A deadline that passes after the body has ended would cancel the request.
	_ = p.connection.SetReadDeadline(time.Time{})
	return count, blameSender(err)
}

// blameSender keeps a failure of the caller's connection from being taken for one of the database's.
func blameSender(err error) error {
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge, errors.Is(err, io.EOF):
		return err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fault.Invalid("upload_stalled", "Nothing more of the upload came for %d s, so it was not stored. Send it again.",
			fault.Seconds(bodyPatience))
	}
	return fault.Invalid("upload_broken", "The upload broke off, so it was not stored. Send it again.")
}
