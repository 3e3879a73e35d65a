// Package ownimage makes an image of the running program itself, so that Podium can run a helper on an engine
// without pulling anything. The program tells by the name under which it was started which role it has there.
package ownimage

import (
	"archive/tar"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"podium/internal/ctf/engine"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

func pathOf(role string) string { return "/podium-" + role }

// Plays reports whether this process is the program of an image that was made for a role.
func Plays(role string) bool { return len(os.Args) > 0 && os.Args[0] == pathOf(role) }

var sharedLibrary = regexp.MustCompile(`(?m) (/\S+\.so(\.\d+)*)$`)

func write(to io.Writer, role string) error {
	if runtime.GOOS != "linux" {
		return fault.Unavailable("not_linux", "Only a Podium for Linux can run itself in a container.")
	}
	mapped, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		return err
	}
	// A build with cgo needs the libraries that it has loaded, and is started through their loader.
	files, entrypoint := []string{"/proc/self/exe"}, []string{pathOf(role)}
	for _, match := range sharedLibrary.FindAllStringSubmatch(string(mapped), -1) {
		if slices.Contains(files, match[1]) {
			continue
		}
		files = append(files, match[1])
		if name := path.Base(match[1]); strings.HasPrefix(name, "ld-") {
			entrypoint = []string{"/" + name, "--library-path", "/", pathOf(role)}
		}
	}
	started, err := json.Marshal(entrypoint)
	if err != nil {
		return err
	}
	archive, recipe := tar.NewWriter(to), fmt.Sprintf("FROM scratch\nCOPY root /\nENTRYPOINT %s\n", started)
	if err := add(archive, "Dockerfile", int64(len(recipe)), strings.NewReader(recipe)); err != nil {
		return err
	}
	for i, file := range files {
		name := "/" + path.Base(file)
		if i == 0 {
			name = pathOf(role)
		}
		if err := addFile(archive, "root"+name, file); err != nil {
			return err
		}
	}
	return archive.Close()
}

// Image returns the image for a role, for an engine to build under a site's name.
func Image(site, role string) engine.Image {
	return engine.Image{Site: site, Name: role, Build: &spec.Build{Dockerfile: "Dockerfile"}, Open: func() (io.ReadCloser, error) {
		reader, writer := io.Pipe()
		go func() { writer.CloseWithError(write(writer, role)) }()
		return reader, nil
	}}
}

func addFile(archive *tar.Writer, name, source string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return add(archive, name, info.Size(), file)
}

func add(archive *tar.Writer, name string, size int64, content io.Reader) error {
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: size}); err != nil {
		return err
	}
	_, err := io.Copy(archive, content)
	return err
}
