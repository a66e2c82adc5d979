package main

import (
	"strings"
	"testing"

	"github.com/tyndall-render/tyndall/internal/check"
)

func TestCheckPrintsRowsAndRefusesUnknownNames(t *testing.T) {
	var out, diagnostics strings.Builder
	if status := execute(t.Context(), newRoot(), []string{"check", "--device", "cpu", "AXES"}, &out, &diagnostics); status != 0 {
		t.Fatal(status, diagnostics.String())
	}
	if !strings.Contains(out.String(), "expected") || !strings.Contains(out.String(), "All 6 rows hold on CPU") {
		t.Error(out.String())
	}
	if status := execute(t.Context(), newRoot(), []string{"check", "furnice"}, &out, &diagnostics); status != exitBadInput || !strings.Contains(diagnostics.String(), "furnace: fog") {
		t.Error(status, diagnostics.String())
	}
}

func TestCheckNamesWhyARowFails(t *testing.T) {
	var out strings.Builder
	rows := []check.Row{{Name: "off", Expected: 1, Measured: 2}, {Name: "vague", Expected: 1, Measured: 1, StdErr: 1}}
	if err := printCheck(&out, "rows", rows); err != nil || !strings.Contains(out.String(), "FAILED\n  vague") || !strings.Contains(out.String(), "TOO NOISY") {
		t.Error(err, out.String())
	}
}
