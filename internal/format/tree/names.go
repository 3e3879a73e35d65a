package tree

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"podium/internal/text/fault"
)

// Names says how the names in a zip are spelt.
type Names struct {
	Charset string `query:"charset" maxLength:"40" doc:"The encoding of names in a zip that does not say it, such as gb18030."`
}

// Options say how an upload is read. They hold for the zips within it too.
type Options struct {
	Names
	KeepBytes bool `query:"keep_bytes" doc:"Keeps tests byte for byte, where text would become UTF-8 with LF."`
	// EscapeNames is for a reader to which only names in ASCII matter. It is never asked for an encoding.
	EscapeNames bool
}

// Options returns those with which the tree was opened.
func (t *Tree) Options() Options { return t.used.options }

// Decode returns text in the named encoding as UTF-8, and false if it is not in that encoding or none is named.
func (n Names) Decode(text string) (string, bool) {
	encoding, err := htmlindex.Get(n.Charset)
	if err != nil {
		return "", false
	}
	decoded, err := encoding.NewDecoder().String(text)
	return decoded, err == nil && !strings.ContainsRune(decoded, utf8.RuneError)
}

func (n Names) validate() error {
	if _, err := htmlindex.Get(n.Charset); err != nil && n.Charset != "" {
		return fault.Invalid("unknown_charset", "%q is not a known character set. Use a name such as utf-8, gb18030 or windows-1252.", n.Charset)
	}
	return nil
}

// The parts of the zip format that bear on names.
const (
	utf8Flag         = 1 << 11
	unicodePathField = 0x7075
	oldUnixField     = 0x5855
	unixField        = 0x7875
)

// extraField returns the content of one of an entry's extra fields.
func extraField(entry *zip.File, id uint16) (content []byte, found bool) {
	for rest := entry.Extra; len(rest) >= 4; {
		end := min(len(rest), 4+int(binary.LittleEndian.Uint16(rest[2:])))
		if binary.LittleEndian.Uint16(rest) == id {
			return rest[4:end], true
		}
		rest = rest[end:]
	}
	return nil, false
}

// statedName returns an entry's name if the zip itself says how it is spelt.
func statedName(entry *zip.File) (name string, stated bool) {
	// The field has a version and the checksum of the other name, which a later rename would have changed.
	if field, _ := extraField(entry, unicodePathField); len(field) > 5 && utf8.Valid(field[5:]) &&
		binary.LittleEndian.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(entry.Name)) {
		return string(field[5:]), true
	}
	isASCII := !strings.ContainsFunc(entry.Name, func(r rune) bool { return r >= utf8.RuneSelf })
	return entry.Name, isASCII || entry.Flags&utf8Flag != 0 && utf8.ValidString(entry.Name)
}

// areUTF8 reports whether names that state no encoding can only be UTF-8, as those from a Mac or Linux
// are. Being valid is not enough: many a character of GBK is also one of two bytes in UTF-8.
func areUTF8(unstated []*zip.File) bool {
	return !slices.ContainsFunc(unstated, func(entry *zip.File) bool { return !utf8.ValidString(entry.Name) }) &&
		slices.ContainsFunc(unstated, func(entry *zip.File) bool {
			_, old := extraField(entry, oldUnixField)
			_, unix := extraField(entry, unixField)
			return old || unix || strings.ContainsFunc(entry.Name, func(r rune) bool { return utf8.RuneLen(r) > 2 })
		})
}

// nameEntries rewrites each entry's name in UTF-8 with forward slashes. Nothing is guessed.
func (o Options) nameEntries(entries []*zip.File) error {
	var unstated []*zip.File
	for _, entry := range entries {
		var stated bool
		if entry.Name, stated = statedName(entry); !stated && !isLitter(entry.Name) {
			unstated = append(unstated, entry)
		}
	}
	if areUTF8(unstated) {
		unstated = nil
	}
	for _, entry := range unstated {
		decoded, valid := o.Decode(entry.Name)
		switch {
		case valid:
			entry.Name = decoded
		case o.EscapeNames:
			entry.Name = strings.NewReplacer("%2F", "/", "%5C", "/").Replace(url.PathEscape(entry.Name))
		case o.Charset != "":
			return fault.Invalid("charset_needed", "The names in the zip are not in %s. Name their real encoding.", o.Charset)
		default:
			return fault.Invalid("charset_needed",
				"The zip does not say the encoding of its file names. Name it as the charset: a Chinese Windows uses gb18030.")
		}
	}
	// A backslash is also half of some characters of GBK, so it counts only now.
	for _, entry := range entries {
		entry.Name = strings.ReplaceAll(entry.Name, `\`, "/")
	}
	return nil
}

// IsZip reports whether a file is named like a zip.
func IsZip(name string) bool { return strings.EqualFold(path.Ext(name), ".zip") }

// IsArchive reports whether a file is named like a zip, or like what people send in place of one.
func IsArchive(name string) bool {
	return slices.Contains([]string{".zip", ".rar", ".7z"}, strings.ToLower(path.Ext(name)))
}

var otherArchives = []struct {
	name      string
	offset    int
	signature string
}{
	{"RAR", 0, "Rar!\x1a\x07"}, {"7z", 0, "7z\xbc\xaf\x27\x1c"}, {"gzip", 0, "\x1f\x8b\x08"}, {"xz", 0, "\xfd7zXZ\x00"},
	{"tar", 257, "ustar\x0000"}, {"tar", 257, "ustar  \x00"},
}

// RefuseOtherArchive names the format of an archive that is not a zip, whatever the file is called.
func RefuseOtherArchive(file io.ReaderAt) error {
	head, _ := io.ReadAll(io.NewSectionReader(file, 0, 512))
	for _, format := range otherArchives {
		if bytes.HasPrefix(head[min(len(head), format.offset):], []byte(format.signature)) {
			return fault.Invalid("not_a_zip", "This is a %s archive, and Podium opens only zips. Unpack it, and pack it again as a zip.",
				format.name)
		}
	}
	return nil
}
