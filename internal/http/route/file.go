package route

import (
	"io"
	"mime"
	"net/http"
	"path"
	"strings"
	"time"

	"podium/internal/model/spec"
)

// shownTypes lists the files that a browser may show. Any other is downloaded, so that nothing a
// user uploaded runs as a page of this site.
var shownTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp",
	".svg": "image/svg+xml", ".pdf": "application/pdf",
}

// ServeBlob answers with a stored file. Browsers keep it, but ask each time whether they still may.
func (c *Call) ServeBlob(file spec.File) error {
	content, err := c.site.Blobs.Open(file.Hash)
	if err != nil {
		return err
	}
	defer content.Close()
	c.Writer.Header().Set("ETag", `"`+file.Hash+`"`)
	c.Writer.Header().Set("Cache-Control", "private, no-cache")
	c.ServeFile(file.Name, content)
	return nil
}

// ServeFile answers with a file that a user supplied.
func (c *Call) ServeFile(name string, content io.ReadSeeker) {
	contentType, shown := shownTypes[strings.ToLower(path.Ext(name))]
	if shown {
		c.describeFile("inline", name, contentType)
	} else {
		c.Download(name, "application/octet-stream")
	}
	// An SVG may hold scripts. Browsers show no PDF in a sandbox, and run none as a page.
	policy := "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
	if contentType == "application/pdf" {
		policy = "frame-ancestors 'self'"
	}
	c.Writer.Header().Set("Content-Security-Policy", policy)
	http.ServeContent(c.Writer, c.Request, "", time.Time{}, content)
}

// Download sets the headers that make a browser save the reply under a name.
func (c *Call) Download(name, contentType string) { c.describeFile("attachment", name, contentType) }

func (c *Call) describeFile(disposition, name, contentType string) {
	c.Writer.Header().Set("Content-Type", contentType)
	c.Writer.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": path.Base(name)}))
}

// ServePicture answers with the picture {hash}, which never changes.
func (c *Call) ServePicture() error {
	content, err := c.site.Pictures.Get(c, c.Path("hash"))
	if err == nil {
		c.Writer.Header().Set("Content-Type", http.DetectContentType(content))
		c.Writer.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		_, _ = c.Writer.Write(content)
	}
	return err
}
