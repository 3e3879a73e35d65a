package command

import (
	"fmt"
	"net/url"

	"podium/internal/format/tree"
)

// zipFlags are shared by the commands that take a zip.
type zipFlags struct {
	Charset string `help:"The encoding of names in a zip that does not say it, such as gb18030." placeholder:"NAME"`
}

func (f zipFlags) names() tree.Names { return tree.Names{Charset: f.Charset} }

func (f zipFlags) options() tree.Options { return tree.Options{Names: f.names()} }

func (f zipFlags) query() string { return "charset=" + url.QueryEscape(f.Charset) }

// testFlags are shared by those that take tests.
type testFlags struct {
	zipFlags
	KeepBytes bool `help:"Keep tests byte for byte, where text would become UTF-8 with LF."`
}

func (f testFlags) options() tree.Options {
	return tree.Options{Names: f.names(), KeepBytes: f.KeepBytes}
}

func (f testFlags) query() string {
	return fmt.Sprintf("%s&keep_bytes=%t", f.zipFlags.query(), f.KeepBytes)
}
