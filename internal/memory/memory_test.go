package memory

import (
	"errors"
	"testing"
)

func TestAMegabyteFitsAndAPetabyteDoesNot(t *testing.T) {
	if err := Check("a thumbnail", 1e6); err != nil {
		t.Error(err)
	}
	if err := Check("a mural", 1e15); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
