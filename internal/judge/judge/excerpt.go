package judge

import (
	"strings"
	"unicode/utf8"
)

// head keeps the start of what is written to it.
type head struct {
	limit int
	data  []byte
}

func (h *head) Write(data []byte) (int, error) {
	h.data = append(h.data, data[:min(len(data), h.limit-len(h.data))]...)
	return len(data), nil
}

// excerpt returns at most limit bytes that every database and JSON can hold.
func excerpt(data []byte, limit int) string {
	text := strings.ReplaceAll(strings.ToValidUTF8(string(data[:min(len(data), limit+utf8.UTFMax)]), "\uFFFD"), "\x00", "\uFFFD")
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "")
}
