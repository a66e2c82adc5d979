package memory

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestAnAncestorsLimitBindsAGroup(t *testing.T) {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"job/memory.max":           {Data: []byte("4096\n")},
		"job/step/memory.max":      {Data: []byte("8192\n")},
		"job/step/task/memory.max": {Data: []byte("max\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := groupLimit(root, "/job/step/task", "memory.max"); got != 4096 {
		t.Errorf("got %d, want 4096", got)
	}
}
