package name

import (
	"slices"
	"testing"
)

func TestTagsAreSplitAndKeptOnce(t *testing.T) {
	got := Tags([]string{"数学、入门", "Graphs", " graphs", "入门；ＧＲＡＰＨＳ，two pointers", "、"})
	if want := []string{"数学", "入门", "Graphs", "two pointers"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
