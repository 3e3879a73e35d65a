package blob

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// bucket is a folder of an S3 bucket. Its library bounds connecting and waiting for a reply, so
// calls take no deadline, which a large file could not be given anyway.
type bucket struct {
	client       *minio.Client
	name, prefix string
}

var errBadURL = fault.Invalid("invalid_blobs",
	"The URL of the file store is malformed. Write it like file:///srv/podium/blobs or "+
		"s3://bucket/folder?endpoint=https://s3.example.org. In a secret key, write / as %%2F.",
)

// openBucket takes s3://[key:secret@]bucket[/folder][?endpoint=URL][&region=NAME]. Without a key it
// looks where AWS's own tools do: in the environment, in ~/.aws, and at the role of the pod, the
// container or the machine.
func openBucket(ctx context.Context, address *url.URL) (*bucket, error) {
	endpoint := &url.URL{Scheme: "https", Host: "s3.amazonaws.com"}
	if given := address.Query().Get("endpoint"); given != "" {
		var err error
		if endpoint, err = url.Parse(given); err != nil || endpoint.Host == "" {
			return nil, errBadURL
		}
	}
	keys := credentials.NewChainCredentials([]credentials.Provider{
		&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}, &credentials.IAM{},
	})
	if secret, given := address.User.Password(); given {
		keys = credentials.NewStaticV4(address.User.Username(), secret, "")
	}
	client, err := minio.New(endpoint.Host,
		&minio.Options{Creds: keys, Secure: endpoint.Scheme != "http", Region: address.Query().Get("region"), MaxRetries: 3})
	if err != nil {
		return nil, fmt.Errorf("opening the file store: %w", err)
	}
	switch exists, err := client.BucketExists(ctx, address.Host); {
	case err != nil:
		return nil, fmt.Errorf("cannot reach the bucket %s at %s: %w", address.Host, endpoint.Host, err)
	case !exists:
		return nil, fault.Invalid("invalid_blobs", "There is no bucket %s at %s. Create it first.", address.Host, endpoint.Host)
	}
	return &bucket{client, address.Host, strings.TrimPrefix(path.Clean("/"+address.Path+"/blobs")+"/", "/")}, nil
}

func isAbsent(err error) bool { return minio.ToErrorResponse(err).Code == minio.NoSuchKey }

// recently is how much later than its time in the bucket a blob may have been stored.
const recently = 24 * time.Hour

// put uploads a file, unless the bucket has recently got it.
func (b *bucket) put(file *os.File, blob spec.Blob) error {
	ctx := context.Background()
	info, err := b.client.StatObject(ctx, b.name, b.prefix+blob.Hash, minio.StatObjectOptions{})
	if !isAbsent(err) && (err != nil || time.Since(info.LastModified) < recently) {
		return err
	}
	_, err = b.client.PutObject(ctx, b.name, b.prefix+blob.Hash, io.NewSectionReader(file, 0, blob.Size), blob.Size, minio.PutObjectOptions{})
	return err
}

func (b *bucket) open(hash string) (io.ReadCloser, error) {
	content, _, _, err := minio.Core{Client: b.client}.GetObject(context.Background(), b.name, b.prefix+hash, minio.GetObjectOptions{})
	if isAbsent(err) {
		err = os.ErrNotExist
	}
	return content, err
}

func (b *bucket) hashes(ctx context.Context) (hashes []string, _ error) {
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: b.prefix, Recursive: true}) {
		if object.Err != nil {
			return nil, object.Err
		}
		if hash := strings.TrimPrefix(object.Key, b.prefix); hashPattern.MatchString(hash) {
			hashes = append(hashes, hash)
		}
	}
	return hashes, ctx.Err()
}

func (b *bucket) removeIfOlder(ctx context.Context, hash string, limit time.Time) (bool, error) {
	switch info, err := b.client.StatObject(ctx, b.name, b.prefix+hash, minio.StatObjectOptions{}); {
	case isAbsent(err):
		return false, nil
	case err != nil || info.LastModified.Add(recently).After(limit):
		return false, err
	}
	err := b.client.RemoveObject(ctx, b.name, b.prefix+hash, minio.RemoveObjectOptions{})
	return err == nil, err
}
