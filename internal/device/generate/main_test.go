package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestShaderIsCurrent(t *testing.T) {
	const root = "../../.."
	want, err := translate(root)
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(filepath.Join(root, shaderFile))
	if err != nil {
		t.Fatal(err)
	}
	if string(got) != want {
		t.Errorf("%s is stale: run go generate ./internal/device", shaderFile)
	}
}
