package table

import "github.com/tyndall-render/tyndall/internal/kernel/vec"

// Geometry is the triangles of a scene and the trees over them.
type Geometry struct {
	Objects []Object `gpu:"tables"`
	Solids  []Solid  `gpu:"tables"`
}

// Object is one placed mesh.
type Object struct {
	Material uint32
	Solid    uint32 // the solid that it bounds, or 0
}

// Solid is the inside of a closed mesh. Solids are sorted by priority, so where two overlap the higher index wins.
// Index 0 is the vacuum outside them all.
type Solid struct {
	Low    vec.V3 // bounds, a little generous
	IOR    float32
	High   vec.V3
	Medium uint32 // or None
}
