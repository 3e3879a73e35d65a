package blob

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"strconv"
)

// Open opens a site's store: a folder in dataDir for an empty address, another for a file:// URL,
// or for an s3:// URL a bucket, with copies of the files that this node has used in dataDir.
func Open(ctx context.Context, address, dataDir string) (*Dir, error) {
	switch parsed, err := url.Parse(address); {
	case address == "":
		return OpenDir(filepath.Join(dataDir, "blobs"))
	case err == nil && parsed.Scheme == "file" && parsed.Host == "" && parsed.Path != "":
		return OpenDir(filepath.FromSlash(parsed.Path))
	case err == nil && parsed.Scheme == "s3" && parsed.Host != "":
		gibibytes, err := strconv.ParseUint(cmp.Or(parsed.Query().Get("copies_gib"), strconv.Itoa(defaultCopiesGiB)), 10, 20)
		if err != nil {
			return nil, errBadURL
		}
		dir, err := OpenDir(filepath.Join(dataDir, "blob-copies"))
		if err == nil {
			dir.copies = &copies{root: dir.root, limit: int64(gibibytes) << 30}
			dir.bucket, err = openBucket(ctx, parsed)
		}
		return dir, err
	}
	return nil, errBadURL
}
