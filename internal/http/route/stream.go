package route

import (
	"io"
	"log/slog"
	"net/http"

	"github.com/klauspost/compress/gzip"

	"podium/internal/store/prepared"
)

// Stream sends a reply that is made as it goes. Once that has begun, only a broken connection can tell the client that
// it is not whole.
func (c *Call) Stream(write func(io.Writer) error) {
	if err := write(c.Writer); err != nil {
		if c.Err() == nil {
			slog.Warn("a reply broke off", "route", c.Request.Pattern, "error", err)
		}
		panic(http.ErrAbortHandler)
	}
}

// StreamText is Stream for text. It sends each write at once, compressed if the client takes that.
func (c *Call) StreamText(write func(io.Writer) error) {
	c.Writer.Header().Set("Vary", "Accept-Encoding")
	c.Stream(func(to io.Writer) error {
		if !prepared.AcceptsGzip(c.Request) {
			return write(flushing{to, c.Writer})
		}
		c.Writer.Header().Set("Content-Encoding", "gzip")
		// This level keeps nothing between writes, where the others would keep a megabyte for each reader.
		packer, _ := gzip.NewWriterLevel(to, gzip.StatelessCompression)
		if err := write(flushing{packer, c.Writer}); err != nil {
			return err
		}
		return packer.Close()
	})
}

type flushing struct {
	to    io.Writer
	reply http.ResponseWriter
}

func (f flushing) Write(data []byte) (int, error) {
	count, err := f.to.Write(data)
	if err != nil {
		return count, err
	}
	return count, http.NewResponseController(f.reply).Flush()
}
