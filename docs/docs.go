// Package docs holds the manual, so that the binary can serve it.
package docs

import "embed"

// Files has the reference at its top, the guides and their pictures in folders, and each translation in a folder that is
// named by its language. No two pages of a language have the same file name.
//
//go:embed *.md guides pictures zh-CN
var Files embed.FS
