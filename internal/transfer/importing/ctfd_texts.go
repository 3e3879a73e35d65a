package importing

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/format/ctfd"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/text/markup"
	"podium/internal/text/name"
)

// uploadNames holds, for each name that a file gets here, where the export keeps it.
type uploadNames map[string]string

// add returns the name of an upload in a folder. One that has a name outside any keeps that.
func (u uploadNames) add(stored, folder string) string {
	base := path.Base(stored)
	if u[base] == stored {
		return base
	}
	for cmp.Or(u[path.Join(folder, base)], stored) != stored {
		base = "_" + base
	}
	u[path.Join(folder, base)] = stored
	return path.Join(folder, base)
}

// keep stores uploads, in the order of their names.
func (i *ctfdImport) keep(from *tree.Tree, uploads uploadNames) (files []spec.File, _ error) {
	for _, fileName := range slices.Sorted(maps.Keys(uploads)) {
		content, err := from.Open(uploads[fileName])
		if err != nil {
			return nil, err
		}
		stored, err := i.blobs.Put(content)
		content.Close()
		if err != nil {
			return nil, err
		}
		files = append(files, spec.File{Name: fileName, Blob: stored})
	}
	return files, nil
}

var (
	// target matches where a Markdown link or picture, a reference to one or an HTML attribute leads.
	target = regexp.MustCompile(`(\]\(\s*<?|\]:\s+<?|\b(?:src|href)\s*=\s*["']?)([^\s"'<>)]+)`)
	// ownPages holds the counterparts of CTFd's pages, beneath the contest's.
	ownPages = map[string]string{"/challenges": "/challenges", "/scoreboard": "/board", "/register": "", "/login": "", "/team": "/team"}
)

// carryOver returns a text of CTFd's as Podium shows it. The uploads that it refers to are added to files, in a folder.
func (i *ctfdImport) carryOver(from *tree.Tree, text string, files uploadNames, folder string) string {
	return markup.KeepDollars(target.ReplaceAllStringFunc(i.record.Fill(text), func(match string) string {
		parts := target.FindStringSubmatch(match)
		address, err := url.Parse(parts[2])
		if err != nil {
			return match
		}
		isOwn, place := address.Host == "" && address.Scheme == "", path.Clean("/"+address.Path)
		if _, location, isUpload := strings.Cut(place, "/files/"); isUpload {
			if stored := i.record.Site.Upload(location); from.IsFile(stored) {
				return parts[1] + (&url.URL{Path: files.add(stored, folder)}).EscapedPath()
			} else if isOwn {
				i.warn("the file %s, which a text refers to, is not in the export", place)
			}
		}
		if page, known := ownPages[place]; known && isOwn {
			return parts[1] + "/contests/" + i.settings.Slug + page
		}
		if page := slices.IndexFunc(i.record.Site.Pages, func(page ctfd.Page) bool { return "/"+page.Route == place }); page >= 0 && isOwn {
			return parts[1] + "/contests/" + i.settings.Slug + "/pages/" + i.pageSlugs()[page]
		}
		return match
	}))
}

func (i *ctfdImport) pageSlugs() (slugs []string) {
	taken := map[string]bool{}
	for _, page := range i.record.Site.Pages {
		slugs = append(slugs, freeName(cmp.Or(name.Slug(page.Route), "page"), taken))
	}
	return slugs
}
