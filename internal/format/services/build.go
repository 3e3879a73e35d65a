package services

import (
	"archive/tar"
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/moby/patternmatcher"
	"github.com/moby/patternmatcher/ignorefile"
	"go.yaml.in/yaml/v4"

	"podium/internal/format/dockerfile"
	"podium/internal/format/draft"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// buildSettings is a folder, or a map with that folder and more. Compose and rCDS write it alike.
type buildSettings struct {
	Context, Dockerfile, Target string
	Args                        variables
	Others                      map[string]any `yaml:",inline"`
}

func (b *buildSettings) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&b.Context)
	}
	type fields buildSettings
	return node.Decode((*fields)(b))
}

// variables is a map, or a list of NAME=value. A name alone refers to the variable of that name.
type variables map[string]string

func (v *variables) UnmarshalYAML(node *yaml.Node) (err error) {
	values := map[string]*string{}
	if node.Kind == yaml.SequenceNode {
		var lines []string
		err = node.Decode(&lines)
		for _, line := range lines {
			name, value, assigns := strings.Cut(line, "=")
			values[name] = nil
			if assigns {
				values[name] = &value
			}
		}
	} else {
		err = node.Decode(&values)
	}
	for name, value := range values {
		v.set(name, *cmp.Or(value, new("${"+name+"}")))
	}
	return err
}

// set keeps an empty map nil, as it is once it has been stored and read again.
func (v *variables) set(name, value string) {
	if *v == nil {
		*v = variables{}
	}
	(*v)[name] = value
}

// build gives a container the build of a Dockerfile, whose settings start from a folder.
func (r *reader) build(c *spec.Container, from string, settings buildSettings) dockerfile.Stage {
	r.refuseOthers(r.name, "build.", settings.Others)
	folder, name := path.Join(from, settings.Context), path.Clean(cmp.Or(settings.Dockerfile, "Dockerfile"))
	if path.IsAbs(settings.Context) || strings.Contains(settings.Context, "://") || !fs.ValidPath(name) {
		r.refuse(r.name, "build: "+path.Join(settings.Context, name))
	}
	text := r.text(path.Join(folder, name))
	if r.Failed() {
		return dockerfile.Stage{}
	}
	parsed, err := dockerfile.Parse(r.Tree.Path(path.Join(folder, name)), text, settings.Target)
	r.Fail(err)
	c.Build = &spec.Build{Dockerfile: name, Target: settings.Target, Args: settings.Args}
	c.Privileged = c.Privileged || jailPort(parsed.Stage) != 0
	files := r.copied(folder, name, parsed.Sources)
	for _, file := range files {
		r.files = append(r.files, path.Join(folder, file))
	}
	if r.stores && !r.Failed() {
		c.Build.Context = r.storeTar(folder, files)
	}
	return parsed.Stage
}

// copied returns a Dockerfile with the files that it copies. So a change to any other builds nothing anew, and a
// solution that lies beside them stays with its author.
func (r *reader) copied(folder, name string, sources []string) []string {
	var ignored []string
	if list := path.Join(folder, ".dockerignore"); r.Tree.IsFile(list) {
		var err error
		if ignored, err = ignorefile.ReadAll(strings.NewReader(r.text(list))); err != nil {
			r.BadValue(list, "pattern", err.Error())
		}
	}
	isIgnored := r.matcher(path.Join(folder, ".dockerignore"), ignored)
	// The challenge's own file has the flag, and changes with every word of its statement.
	present := slices.DeleteFunc(r.Tree.AllFiles(folder), func(file string) bool {
		return path.Join(folder, file) == r.name || isIgnored(file)
	})
	sources = slices.Compact(slices.Sorted(slices.Values(sources)))
	if len(sources) > maxSources {
		sources = []string{"."}
	}
	files := []string{name}
	for _, source := range sources {
		before, isCopied := len(files), r.matcher(path.Join(folder, name), []string{source})
		for _, file := range present {
			if source == "." || isCopied(file) {
				files = append(files, file)
			}
		}
		if len(files) == before && !strings.ContainsAny(source, "*?[") {
			r.Warn("%s copies %s, which is missing, so its build will fail.", r.Tree.Path(path.Join(folder, name)), source)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// maxSources bounds the patterns that every file of a folder is compared with.
const maxSources = 200

func (r *reader) matcher(file string, patterns []string) func(name string) bool {
	matcher, err := patternmatcher.New(patterns)
	if len(patterns) > maxSources {
		err = fault.TooLarge("file_too_large", "%s has more than the limit of %d lines and values.", r.Tree.Path(file), maxSources)
		r.Fail(err)
	} else if err != nil {
		r.BadValue(file, "pattern", strings.Join(patterns, " "))
	}
	return func(name string) bool {
		if err != nil {
			return false
		}
		matches, _ := matcher.MatchesOrParentMatches(name)
		return matches
	}
}

// storeTar gives the same blob for the same files, whenever and by whomever they were saved.
func (r *reader) storeTar(folder string, files []string) spec.Blob {
	packed, packing := io.Pipe()
	var writer sync.WaitGroup
	writer.Go(func() { packing.CloseWithError(r.writeTar(packing, folder, files)) })
	defer writer.Wait()
	defer packed.Close()
	return r.Stream(packed)
}

func (r *reader) writeTar(to io.Writer, folder string, files []string) error {
	archive := tar.NewWriter(to)
	for _, file := range files {
		name := path.Join(folder, file)
		content, err := r.Tree.Open(name)
		if err != nil {
			return err
		}
		head, err := io.ReadAll(io.LimitReader(content, draft.MaxTextBytes))
		r.lookForFlag(head)
		if err == nil {
			err = archive.WriteHeader(&tar.Header{Name: file, Mode: int64(r.Tree.Mode(name)), Size: r.Tree.Size(name)})
		}
		if err == nil {
			_, err = io.Copy(archive, io.MultiReader(bytes.NewReader(head), content))
		}
		content.Close()
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
