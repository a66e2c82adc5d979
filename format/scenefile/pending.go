package scenefile

import "github.com/tyndall-render/tyndall/scene"

// These stand in for the packages gltf, vdb and optics until those exist.
var (
	optics pendingOptics
)

type (
	pendingOptics struct{ Name string }
)

func (pendingOptics) Find(string) (pendingOptics, bool) { return optics, false }
func (pendingOptics) Presets() []pendingOptics          { return nil }
func (pendingOptics) Medium() *scene.Medium             { return nil }
func (pendingOptics) Tabulated() (*scene.Medium, bool)  { return nil, false }
