package judge

import (
	"bytes"
	"unicode/utf8"

	"podium/internal/model/job"
	"podium/internal/text/locale"
)

// checkEncodings refuses a source that the language would refuse only when the program runs.
func checkEncodings(l *language, files []job.File) error {
	for _, file := range files {
		if l.UTF8Unless != nil && l.owns(file.Name) && !l.UTF8Unless.Match(file.Content) && !utf8.Valid(file.Content) {
			return refused(encodingOf(file))
		}
	}
	return nil
}

// explainEncodings adds to a compiler's refusal that a source is not UTF-8, which is the likely cause.
// Compilers that can do with such a source, as with one whose comments are in GBK, never come here.
func explainEncodings(l *language, files []job.File, message string) string {
	for _, file := range files {
		switch {
		case !l.owns(file.Name):
		case isUTF16(file.Content):
			// The compiler has complained of every byte.
			return encodingOf(file).String()
		case !utf8.Valid(file.Content):
			return excerpt([]byte(encodingOf(file).String()+"\n"+message), compilerMessageBytes)
		}
	}
	return message
}

// isUTF16 goes by the byte order mark or, without one, by the zero beside each of the first two characters.
func isUTF16(source []byte) bool {
	return bytes.HasPrefix(source, []byte("\xff\xfe")) || bytes.HasPrefix(source, []byte("\xfe\xff")) ||
		len(source) >= 4 && (source[0]|source[2] == 0) != (source[1]|source[3] == 0)
}

func encodingOf(file job.File) locale.Phrase {
	if isUTF16(file.Content) {
		return locale.Say("%s is saved in the encoding UTF-16. Save it as UTF-8.", file.Name)
	}
	number := 0
	for line := range bytes.Lines(file.Content) {
		number++
		if !utf8.Valid(line) {
			break
		}
	}
	return locale.Say("Line %d of %s is not UTF-8, but in an encoding such as GBK or Windows-1252. Save the file as UTF-8.", number, file.Name)
}
