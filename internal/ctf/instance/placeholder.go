package instance

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podium/internal/model/spec"
)

// placeholder matches the ways in which other platforms leave room for an address: {{ IP }}, {{nc}}, {HOST},
// {instancer:NAME}. Its groups are the word in double braces or in single ones, a container, and a port that follows.
// Other words in braces are text, since challenges are often about templates.
const placeholder = `(?i)(?:\{\{ *(ip|host|hostname|port|nc|link|url) *\}\}|\B\{((?-i:HOST|PORT)|instancer)(?::([\w.-]+))?\})` +
	`(?:([ :]| -p ?)(\d{1,5})\b)?`

var (
	placeholders = regexp.MustCompile(placeholder)
	// markdownLink matches one whose destination may have blanks, as a placeholder does.
	markdownLink = regexp.MustCompile(`\[([^\[\]\n]*)\]\(([^()\n]*)\)`)
)

// Fill puts the addresses into a Markdown text. While there are none, links lose their destinations, and capitals
// stand for the rest. A nil status leaves the text as it is.
func (s *Status) Fill(markdown string) string {
	if s == nil || !strings.Contains(markdown, "{") {
		return markdown
	}
	markdown = markdownLink.ReplaceAllStringFunc(markdown, func(link string) string {
		parts := markdownLink.FindStringSubmatch(link)
		if len(s.Addresses) == 0 && placeholders.MatchString(parts[2]) {
			return parts[1]
		}
		return "[" + parts[1] + "](" + fill(parts[2], s.Addresses, false) + ")"
	})
	return fill(markdown, s.Addresses, true)
}

// FillText is Fill for plain text.
func (s *Status) FillText(text string) string {
	if s == nil {
		return text
	}
	return fill(text, s.Addresses, false)
}

func fill(text string, all []Address, asLinks bool) string {
	return placeholders.ReplaceAllStringFunc(text, func(written string) string {
		match := placeholders.FindStringSubmatch(written)
		word, gap, number := strings.ToLower(match[1]+match[2]), match[4], match[5]
		at, found := choose(all, word, match[3], number)
		host, port := cmp.Or(at.Host, "HOST"), "PORT"
		if at.Port != 0 {
			port = strconv.Itoa(at.Port)
		}
		switch {
		case len(all) > 0 && !found:
			return written
		case word == "port":
			return port + gap + number
		case word == "nc" || word == "instancer" && at.Protocol == spec.TCP:
			return "nc " + host + " " + port + gap + number
		case (word == "link" || word == "instancer") && asLinks && found:
			return "[" + host + ":" + port + "](http://" + host + ":" + port + ")" + gap + number
		case word == "link" || word == "instancer" || word == "url":
			return "http://" + host + ":" + port + gap + number
		// An author writes the port inside the container after the host, and that is not the one that players reach.
		case number != "" && (len(all) <= 1 || number == strconv.Itoa(at.inside)):
			return host + gap + port
		}
		return host + gap + number
	})
}

// choose returns the address that a placeholder means: the one that it names, or else the first of its kind.
func choose(all []Address, word, container, inside string) (_ Address, found bool) {
	for _, fits := range []func(Address) bool{
		func(a Address) bool { return container != "" && strings.HasSuffix("-"+container, "-"+a.Container) },
		func(a Address) bool { return container == "" && strconv.Itoa(a.inside) == inside },
		func(a Address) bool {
			return word == "nc" && !a.IsLink() || (word == "link" || word == "url") && a.IsLink()
		},
		func(Address) bool { return container == "" },
	} {
		if i := slices.IndexFunc(all, fits); i >= 0 {
			return all[i], true
		}
	}
	return Address{}, false
}

// Unfilled returns the first placeholder in a text that players would see as it is, or "". The service may be nil.
func (s *Service) Unfilled(text string, service *spec.Service) string {
	if s.on != nil && service != nil {
		text = fill(text, addresses(service, s.on.Host, nil), false)
	}
	match := placeholders.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return strings.TrimSuffix(match[0], match[4]+match[5])
}
