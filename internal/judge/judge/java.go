package judge

import (
	"archive/zip"
	"encoding/binary"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/model/job"
)

var (
	javaCommentOrLiteral = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`)
	javaPublicType       = regexp.MustCompile(
		`\bpublic\s+(?:(?:final|abstract|strictfp|sealed|non-sealed)\s+)*(?:class|interface|enum|record)\s+([\pL\pN_$]+)`,
	)
)

// nameAfterClasses renames each source after its public class, as javac demands.
func nameAfterClasses(l *language, files []job.File) {
	for i, file := range files {
		if class := publicClass(file.Content); l.owns(file.Name) && class != "" && class != stem(file.Name) {
			folder, _ := path.Split(file.Name)
			files[i].Name = folder + class + path.Ext(file.Name)
		}
	}
}

// publicClass returns the name of a source's top-level public type, or "".
func publicClass(source []byte) string {
	var topLevel []byte
	depth := 0
	for _, c := range javaCommentOrLiteral.ReplaceAll(source, []byte(" ")) {
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth--
			topLevel = append(topLevel, ' ')
		case depth == 0:
			topLevel = append(topLevel, c)
		}
	}
	if match := javaPublicType.FindSubmatch(topLevel); match != nil {
		return string(match[1])
	}
	return ""
}

// findMainClass returns the class to start, or "". Of several with a main method, it takes the one
// named after the earliest source.
func findMainClass(classes fs.FS, sources []job.File) (string, error) {
	var candidates []string
	err := fs.WalkDir(classes, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) != ".class" {
			return err
		}
		content, err := fs.ReadFile(classes, name)
		// The launcher would take a name that starts like an option for one.
		if hasMainMethod(content) && asArgument(name) == name {
			candidates = append(candidates, name)
		}
		return err
	})
	if err != nil || len(candidates) == 0 {
		return "", err
	}
	chosen := candidates[0]
	for _, source := range slices.Backward(sources) {
		for _, candidate := range candidates {
			// Kotlin puts the functions of Main.kt in the class MainKt.
			if strings.EqualFold(stem(candidate), stem(source.Name)) || strings.EqualFold(stem(candidate), stem(source.Name)+"Kt") {
				chosen = candidate
			}
		}
	}
	return strings.ReplaceAll(strings.TrimSuffix(chosen, ".class"), "/", "."), nil
}

// jarVersion returns the version in a jar's manifest.
func jarVersion(jar string) (string, error) {
	archive, err := zip.OpenReader(jar)
	if err != nil {
		return "", err
	}
	defer archive.Close()
	manifest, err := fs.ReadFile(archive, "META-INF/MANIFEST.MF")
	_, rest, _ := strings.Cut(string(manifest), "Implementation-Version:")
	version, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(version), err
}

// classReader reads a class file. Past the end it yields zeros, which end every loop below.
type classReader struct{ rest []byte }

func (r *classReader) take(size int) []byte {
	taken := r.rest[:min(size, len(r.rest))]
	r.rest = r.rest[len(taken):]
	return taken
}

func (r *classReader) number(size int) int {
	var padded [8]byte
	copy(padded[8-size:], r.take(size))
	return int(binary.BigEndian.Uint64(padded[:]))
}

// constantSizes gives the size of each kind of entry in the constant pool, but for text.
var constantSizes = map[int]int{3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2}

// hasMainMethod follows chapter 4 of the Java Virtual Machine Specification. It leaves modifiers to
// the launcher, which since Java 25 also takes a main that is not static or has no parameter.
func hasMainMethod(class []byte) bool {
	r := &classReader{class}
	r.take(8) // magic and version
	texts := map[int]string{}
	for i, count := 1, r.number(2); i < count; i++ {
		const text = 1
		tag := r.number(1)
		if tag == text {
			texts[i] = string(r.take(r.number(2)))
		} else if len(r.take(constantSizes[tag])) == 8 {
			i++ // A long or a double takes two places.
		}
	}
	r.take(6)               // flags, this class and its parent
	r.take(2 * r.number(2)) // interfaces
	// Fields come first, in the same form as methods; none can have a method's descriptor.
	for range 2 {
		for range r.number(2) {
			r.take(2)
			name, descriptor := texts[r.number(2)], texts[r.number(2)]
			if name == "main" && (descriptor == "([Ljava/lang/String;)V" || descriptor == "()V") {
				return true
			}
			for range r.number(2) {
				r.take(2)
				r.take(r.number(4))
			}
		}
	}
	return false
}
