package spec

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/text/fault"
)

// MaxHandInFiles bounds the files of one submission, whatever its problem allows.
const MaxHandInFiles = 200

// steering matches the base names of files that a tool obeys unasked, or takes for tests. No pattern lets one in.
var steering = regexp.MustCompile(`(?i)^(\..*|conftest\.py|(site|user)customize\.py|pytest\.ini|tox\.ini|setup\.cfg|pyproject\.toml|` +
	`.*\.(pth|pyc|so|class|jar|mk|d)|(gnu)?makefile|go\.(mod|work)|package\.json|cargo\.toml|build\.rs|module-info\.java|` +
	`results\.json|test[_-].*|.*[_.-](test|spec)\.\w+|(?-i:.*Tests?\.java))$`)

func isPattern(name string) bool { return strings.Contains(name, "*") }

// Placing says which of the files that were sent, by its index, goes to each path of the project.
type Placing map[string]int

// Place finds the files to hand in among those that were sent, and leaves the others out. A file may lie in any folder,
// and be named in any case. One without a name was pasted, and is the first that is asked for.
func (s *Suite) Place(sent []string) (Placing, error) { return s.place(sent, false) }

// PlaceLoosely is Place for a teacher's own solutions, such as example.py: a file of another name will do if it is the
// only one left with that extension.
func (s *Suite) PlaceLoosely(sent []string) (Placing, error) { return s.place(sent, true) }

func (s *Suite) place(sent []string, loosely bool) (Placing, error) {
	placing, taken, root := Placing{}, map[int]bool{}, ""
	named := slices.DeleteFunc(slices.Concat(s.Required, s.Optional), isPattern)
	if len(sent) == 1 && sent[0] == "" && len(named) > 0 {
		sent = named[:1]
	}
	// Whole paths go first, since a/util.py and b/util.py have one base name.
	for _, fits := range []func(name, wanted string) bool{
		func(name, wanted string) bool { return strings.HasSuffix("/"+name, "/"+wanted) },
		func(name, wanted string) bool { return strings.EqualFold(path.Base(name), path.Base(wanted)) },
		func(name, wanted string) bool { return loosely && path.Ext(name) == path.Ext(wanted) && !s.has(name) },
	} {
		for _, wanted := range named {
			if _, placed := placing[wanted]; placed {
				continue
			}
			found := shallowest(sent, func(i int) bool { return !taken[i] && fits(sent[i], wanted) })
			if len(found) > 1 && strings.EqualFold(path.Base(sent[found[0]]), path.Base(wanted)) {
				return nil, fault.Invalid("ambiguous_file", "Both %s and %s could be %s. Hand in only one.", sent[found[0]], sent[found[1]], wanted)
			}
			if len(found) != 1 {
				continue
			}
			placing[wanted], taken[found[0]] = found[0], true
			if before, whole := strings.CutSuffix(sent[found[0]], wanted); whole && root == "" {
				root = before
			}
		}
	}
	for i, name := range sent {
		if len(placing) > MaxHandInFiles {
			return nil, fault.TooLarge("too_many_files", "A submission can have at most %d files.", MaxHandInFiles)
		}
		if place, wanted := s.placeByPattern(strings.TrimPrefix(name, root)); wanted && !taken[i] && !placing.blocks(place) {
			placing[place] = i
		}
	}
	missing := slices.DeleteFunc(slices.Clone(s.Required), placing.blocks)
	switch {
	case len(missing) > 0:
		return nil, fault.Invalid("file_missing", "These files are missing: %s. Nothing was handed in.", strings.Join(missing, ", "))
	case len(placing) == 0:
		return nil, fault.Invalid("file_missing", "None of the files is one that is asked for: %s.", strings.Join(s.Optional, ", "))
	}
	return placing, nil
}

// shallowest returns the indices of those names that fit and lie in the fewest folders.
func shallowest(names []string, fits func(int) bool) (found []int) {
	for i, name := range names {
		switch depth := strings.Count(name, "/"); {
		case !fits(i):
		case len(found) == 0 || depth < strings.Count(names[found[0]], "/"):
			found = []int{i}
		case depth == strings.Count(names[found[0]], "/"):
			found = append(found, i)
		}
	}
	return found
}

// placeByPattern never lets a file replace one of the teacher's.
func (s *Suite) placeByPattern(name string) (place string, wanted bool) {
	if !ValidFileName(name) || steering.MatchString(path.Base(name)) || strings.Contains("/"+name, "/.") {
		return "", false
	}
	for _, pattern := range s.Optional {
		if matches, _ := path.Match(path.Base(pattern), path.Base(name)); !matches || !isPattern(pattern) {
			continue
		}
		if folder := path.Dir(pattern); folder != "." {
			name = path.Join(folder, path.Base(name))
		}
		return name, !s.has(name)
	}
	return "", false
}

// has reports whether the project has a file in the way of one of that name.
func (s *Suite) has(name string) bool {
	return slices.ContainsFunc(s.Files, func(file File) bool { return collide(file.Name, name) })
}

func (p Placing) blocks(name string) bool {
	for place := range p {
		if collide(place, name) {
			return true
		}
	}
	return false
}

func collide(a, b string) bool {
	return a == b || strings.HasPrefix(a, b+"/") || strings.HasPrefix(b, a+"/")
}

// Paths lists the places in the order in which their files were sent.
func (p Placing) Paths() []string {
	return slices.SortedFunc(maps.Keys(p), func(a, b string) int { return p[a] - p[b] })
}
