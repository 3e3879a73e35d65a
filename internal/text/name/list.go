package name

import "strings"

// Spellings makes names that have the same Key one name, in the spelling that it met first.
type Spellings map[string]string

// Of returns the spelling of a name.
func (s Spellings) Of(text string) string {
	if _, met := s[Key(text)]; !met {
		s[Key(text)] = text
	}
	return s[Key(text)]
}

// Tags returns each of some tags once. One that is a list in Chinese punctuation becomes its items.
func Tags(given []string) (tags []string) {
	seen := map[string]bool{"": true}
	for _, list := range given {
		for tag := range strings.FieldsFuncSeq(list, func(char rune) bool { return strings.ContainsRune("、，；", char) }) {
			if !seen[Key(tag)] {
				seen[Key(tag)] = true
				tags = append(tags, strings.TrimSpace(tag))
			}
		}
	}
	return tags
}
