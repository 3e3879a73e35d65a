package blob_test

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

func TestABlobIsStoredWholeUnderItsHashOrNotAtAll(t *testing.T) {
	root := t.TempDir()
	store, err := blob.OpenDir(root)
	if err != nil {
		t.Fatal(err)
	}
	broken := io.MultiReader(strings.NewReader("half"), iotest.ErrReader(errors.New("cut")))
	if _, err := store.Put(broken); err == nil {
		t.Fatal("a cut upload was stored")
	}
	if left, _ := os.ReadDir(root); len(left) != 0 {
		t.Fatalf("left behind: %v", left)
	}

	const hashOfABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	for range 2 {
		if stored, err := store.Put(strings.NewReader("abc")); err != nil || stored.Hash != hashOfABC || stored.Size != 3 {
			t.Fatalf("got %+v, %v", stored, err)
		}
	}
	if content, err := store.Read(hashOfABC); string(content) != "abc" || err != nil {
		t.Fatalf("got %q, %v", content, err)
	}
	if _, err := store.Open("../" + hashOfABC); !fault.Is(err, fault.KindNotFound) {
		t.Fatalf("a path was taken for a hash: %v", err)
	}
}
