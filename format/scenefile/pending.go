package scenefile

import "github.com/tyndall-render/tyndall/scene"

// These stand in for the packages gltf, vdb and optics until those exist.
var (
	vdb    pendingVDB
	optics pendingOptics
)

type (
	pendingVDB    struct{}
	pendingOptics struct{ Name string }
)

func (pendingVDB) Read(path, _ string) (*scene.Grid, []string, error) {
	return nil, nil, scene.Errorf(path, "VDB is not read yet")
}

func (pendingVDB) Write(path string, _ *scene.Grid) error {
	return scene.Errorf(path, "VDB is not written yet")
}

func (pendingOptics) Find(string) (pendingOptics, bool) { return optics, false }
func (pendingOptics) Presets() []pendingOptics          { return nil }
func (pendingOptics) Medium() *scene.Medium             { return nil }
func (pendingOptics) Tabulated() (*scene.Medium, bool)  { return nil, false }
