// Package backup writes a whole site to one zip file, and makes a site from one, on any of the
// databases and file stores. Of what tables mean, it knows only which name stored files.
//
// The file holds podium.json, each table as tables/NAME.jsonl, and each stored file as blobs/HASH.
package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"podium/internal/store/blob"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Format is the version of the file's layout.
const Format = 1

const manifestName = "podium.json"

type manifest struct {
	Format  int       `json:"format"`
	Schema  int64     `json:"schema"`
	TakenAt time.Time `json:"taken_at"`
}

// Place says where a site keeps its data. The URLs are empty for SQLite and a folder in DataDir.
type Place struct {
	DataDir, DatabaseURL, BlobsURL string
}

// Progress is told how many of the stored files have been copied.
type Progress func(done, total int)

func tableName(table string) string { return "tables/" + table + ".jsonl" }

// Write backs a site up as it was at one moment, while it runs. The file appears whole or not at all.
func Write(ctx context.Context, path string, from Place, progress Progress) error {
	removeAbandoned(filepath.Dir(path))
	partial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+partialMark)
	if err != nil {
		return fmt.Errorf("creating the backup: %w", err)
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	archive := zip.NewWriter(partial)
	if err := fill(ctx, archive, from, progress); err != nil {
		return err
	}
	if err := errors.Join(archive.Close(), partial.Sync(), partial.Close()); err != nil {
		return fmt.Errorf("writing the backup: %w", err)
	}
	return os.Rename(partial.Name(), path)
}

func fill(ctx context.Context, archive *zip.Writer, from Place, progress Progress) (err error) {
	taken := manifest{Format: Format, TakenAt: time.Now().UTC()}
	create := func(name string) (io.Writer, error) {
		return archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: taken.TakenAt})
	}
	named, erased := namedFiles{}, erasedFiles{}
	taken.Schema, err = db.Dump(ctx, from.DatabaseURL, from.DataDir, func(table string) (io.Writer, error) {
		to, err := create(tableName(table))
		if slices.Contains(namingTables, table) {
			to = io.MultiWriter(to, named)
		} else if table == "unused_files" {
			to = io.MultiWriter(to, erased)
		}
		return to, err
	})
	if err != nil {
		return err
	}
	// A file is stored before any row names it and, but for an erasure, outlasts its last row by days. So listing them now
	// misses none that matters.
	blobs, err := blob.Open(ctx, from.BlobsURL, from.DataDir)
	if err != nil {
		return err
	}
	hashes, err := blobs.Hashes(ctx)
	if err != nil {
		return err
	}
	if err := named.checkAmong(hashes); err != nil {
		return err
	}
	hashes = slices.DeleteFunc(hashes, func(hash string) bool { return erased[hash] && !named[hash] })
	for i, hash := range hashes {
		err := copyBlob(create, blobs, hash)
		// One that nothing refers to may have been swept since it was listed.
		if fault.Is(err, fault.KindNotFound) && !named[hash] {
			err = nil
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		progress(i+1, len(hashes))
	}
	to, err := create(manifestName)
	if err != nil {
		return err
	}
	return json.NewEncoder(to).Encode(taken)
}

func copyBlob(create func(name string) (io.Writer, error), blobs *blob.Dir, hash string) error {
	file, err := blobs.Open(hash)
	if err != nil {
		return err
	}
	defer file.Close()
	to, err := create("blobs/" + hash)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, file)
	return err
}

// Restore makes a site from a backup, in a database that has no accounts. No server may be running on it.
func Restore(ctx context.Context, path string, into Place, progress Progress) error {
	archive, err := zip.OpenReader(path)
	if errors.Is(err, zip.ErrFormat) {
		return notABackup(path)
	} else if err != nil {
		return err
	}
	defer archive.Close()
	var taken manifest
	if text, err := fs.ReadFile(archive, manifestName); err != nil || json.Unmarshal(text, &taken) != nil || taken.Format < 1 {
		return notABackup(path)
	}
	if taken.Format > Format {
		return fault.Invalid("newer_backup", "The backup has format %d, and this build reads only up to %d. Run a newer Podium.", taken.Format,
			Format)
	}
	if err := os.MkdirAll(into.DataDir, 0o700); err != nil {
		return fmt.Errorf("creating the data folder: %w", err)
	}
	return db.Load(ctx, into.DatabaseURL, into.DataDir, taken.Schema,
		func() error { return restoreBlobs(ctx, archive, into, progress) },
		func(table string) (io.ReadCloser, error) { return archive.Open(tableName(table)) })
}

func notABackup(path string) error {
	return fault.Invalid("not_a_backup", "%s is not a backup of Podium, or not a whole one.", path)
}

func restoreBlobs(ctx context.Context, archive fs.FS, into Place, progress Progress) error {
	blobs, err := blob.Open(ctx, into.BlobsURL, into.DataDir)
	if err != nil {
		return err
	}
	names, err := fs.Glob(archive, "blobs/*")
	for i := 0; i < len(names) && err == nil; i++ {
		err = errors.Join(restoreBlob(archive, names[i], blobs), ctx.Err())
		progress(i+1, len(names))
	}
	return err
}

func restoreBlob(archive fs.FS, name string, blobs *blob.Dir) error {
	file, err := archive.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	stored, err := blobs.Put(file)
	if err == nil && stored.Hash != strings.TrimPrefix(name, "blobs/") {
		return fault.Invalid("damaged_backup", "The file %s of the backup is damaged.", name)
	}
	return err
}
