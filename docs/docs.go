// Package docs holds the manual's text, so that the binary can serve it.
package docs

import "embed"

// Files has the English pages at its top, and translations in folders named by their languages.
//
//go:embed *.md */*.md
var Files embed.FS
