package command

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/term"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// printable keeps users' text from steering the terminal: from moving the cursor, writing over a
// line, or turning the rest of it round.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(strings.TrimSpace(text), "\r\n", "\n"))
}

func oneLine(text string) string { return printable(strings.Join(strings.Fields(text), " ")) }

// steering matches what encoding/json leaves unescaped, and terminals act on.
var steering = regexp.MustCompile(`[\x{7f}-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

func encodeJSON(value any, indent string) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", indent)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return steering.ReplaceAllFunc(text.Bytes(), func(match []byte) []byte { return fmt.Appendf(nil, `\u%04x`, bytes.Runes(match)[0]) }), err
}

// printJSON writes a command's result to standard output.
func printJSON(result any) error {
	text, err := encodeJSON(result, "  ")
	if err == nil {
		_, err = os.Stdout.Write(text)
	}
	return err
}

// asJSON shows on one line a value that was read from JSON.
func asJSON(value any) string {
	text, _ := encodeJSON(value, "")
	return string(bytes.TrimSpace(text))
}

// plainLog writes a log's records to standard error as short lines, without times.
type plainLog struct{ attributes []slog.Attr }

func (plainLog) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }
func (l plainLog) WithGroup(string) slog.Handler                  { return l }
func (l plainLog) WithAttrs(more []slog.Attr) slog.Handler {
	return plainLog{slices.Concat(l.attributes, more)}
}

func (l plainLog) Handle(_ context.Context, record slog.Record) error {
	var details []string
	record = record.Clone()
	record.AddAttrs(l.attributes...)
	for attribute := range record.Attrs {
		details = append(details, attribute.Key+": "+attribute.Value.String())
	}
	line := map[slog.Level]string{slog.LevelWarn: "warning: ", slog.LevelError: "error: "}[record.Level] + record.Message
	if len(details) > 0 {
		line += " (" + strings.Join(details, ", ") + ")"
	}
	_, err := fmt.Fprintln(os.Stderr, oneLine(line))
	return err
}
