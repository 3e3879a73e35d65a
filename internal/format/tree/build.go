package tree

import (
	"path"
	"regexp"
	"strings"

	"podium/internal/text/fault"
)

// maxLinkHops is how many links one name may lead through, as on Linux.
const maxLinkHops = 40

var absolutePattern = regexp.MustCompile(`^(/|[A-Za-z]:/)`)

// usage is what an upload has taken of the limits, zips within it included, and how it is read.
type usage struct {
	files int
	bytes int64
	// streamed and held count what readers took, since links let a file be read many times over.
	streamed, held int64
	options        Options
}

type builder struct {
	*usage
	root  *node
	links []*node
}

func newBuilder(used *usage) *builder { return &builder{usage: used, root: newFolder()} }

func newFolder() *node { return &node{children: map[string]*node{}} }

// isLitter reports whether a path is what a file manager or version control leaves behind.
func isLitter(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		switch part {
		case "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", ".svn", "__pycache__":
			return true
		}
	}
	return strings.HasPrefix(path.Base(name), "._")
}

func (b *builder) add(name string, added *node) error {
	clean := path.Clean(name)
	if absolutePattern.MatchString(name) || clean == ".." || strings.HasPrefix(clean, "../") {
		return fault.Invalid("path_leaves_package", "The path %s leaves the package. Remove it and try again.", name)
	}
	if clean == "." || isLitter(clean) {
		return nil
	}
	if strings.Count(clean, "/") >= MaxDepth {
		return tooDeep(clean)
	}
	b.bytes += added.size
	if b.bytes > MaxBytes {
		return tooLarge(clean)
	}
	at, parts := b.root, strings.Split(clean, "/")
	for i, part := range parts {
		next := added
		if i < len(parts)-1 {
			next = newFolder()
		}
		if present := at.children[part]; present != nil {
			if present.children == nil || next.children == nil {
				return fault.Invalid("duplicate_path", "The package holds %s twice. Make it again with one of them.", present.path)
			}
			at = present
			continue
		}
		b.files++
		if b.files > MaxFiles {
			return tooMany(clean)
		}
		next.parent, next.path = at, path.Join(at.path, part)
		at.children[part], at = next, next
	}
	if added.link != "" {
		b.links = append(b.links, added)
	}
	return nil
}

// dispensable matches the links that only lead nowhere if they cannot be followed. Juries link one header into every
// validator, and a problem is judged without those.
var dispensable = regexp.MustCompile(`(^|/)(input|answer)_validators/`)

// finish puts each link's target in its place, and checks the limits on what that adds.
func (b *builder) finish(name string) (*Tree, error) {
	targets := make([]*node, len(b.links))
	for i, link := range b.links {
		hops := 0
		var err error
		if targets[i], err = follow(link, &hops); err != nil && !dispensable.MatchString(link.path) {
			return nil, err
		}
	}
	for i, link := range b.links {
		if targets[i] != nil {
			link.parent.children[path.Base(link.path)] = targets[i]
		}
	}
	visited := 0
	if err := measure(b.root, 0, &visited, map[*node]bool{}); err != nil {
		return nil, err
	}
	return &Tree{Name: name, root: b.root, used: b.usage}, nil
}

// follow returns what a link leads to, or nil if nothing is there.
func follow(link *node, hops *int) (*node, error) {
	*hops++
	if *hops > maxLinkHops {
		return nil, linkLoop(link.path)
	}
	if absolutePattern.MatchString(link.link) {
		return nil, linkLeaves(link)
	}
	at := link.parent
	for part := range strings.SplitSeq(link.link, "/") {
		switch part {
		case "", ".":
		case "..":
			at = at.parent
			if at == nil {
				return nil, linkLeaves(link)
			}
		default:
			var err error
			at = at.children[part]
			if at != nil && at.link != "" {
				at, err = follow(at, hops)
			}
			if at == nil {
				return nil, err
			}
		}
	}
	return at, nil
}

// measure counts a folder once for each way to it, since readers walk it that often.
func measure(at *node, depth int, visited *int, above map[*node]bool) error {
	switch *visited++; {
	case above[at]:
		return linkLoop(path.Clean(at.path))
	case *visited > MaxFiles+1:
		return tooMany(at.path)
	case depth > MaxDepth:
		return tooDeep(at.path)
	}
	above[at] = true
	defer delete(above, at)
	for _, child := range at.children {
		if err := measure(child, depth+1, visited, above); err != nil {
			return err
		}
	}
	return nil
}

func linkLeaves(link *node) error {
	return fault.Invalid("path_leaves_package", "The link %s leads to %s, outside the package. Put a copy of the file in its place.",
		link.path, link.link)
}

func linkLoop(name string) error {
	return fault.Invalid("link_loop", "Links lead in a circle at %s. Remove one of them.", name)
}

func tooLarge(name string) error {
	return fault.TooLarge("package_too_large", "With %s, the package unpacks to more than the limit of %d GiB.", name, MaxBytes>>30)
}

func tooDeep(name string) error {
	return fault.TooLarge("package_too_deep", "The path %s is nested past the limit of %d folders.", name, MaxDepth)
}

func tooMany(name string) error {
	return fault.TooLarge("too_many_files", "With %s, the package holds more than the limit of %d files.", name, MaxFiles)
}
