package table

import "github.com/tyndall-render/tyndall/internal/kernel/vec"

// Geometry is the triangles of a scene and the BVHs over them. The zero value is an empty scene.
type Geometry struct {
	Nodes     []Node     `gpu:"nodes"`     // the root of the world is the first
	Triangles []Triangle `gpu:"triangles"` // in the order of the BVHs' leaves
	Faces     []Face     `gpu:"attributes"`
	Normals   []vec.V3   `gpu:"attributes"` // unit, in the mesh's space
	UVs       []vec.V2   `gpu:"attributes"`
	Colors    []Quad     `gpu:"attributes"` // W is alpha
	Tangents  []Quad     `gpu:"attributes"` // W is the bitangent's sign
	Objects   []Object   `gpu:"tables"`
	Solids    []Solid    `gpu:"tables"`
	Planes    []uint32   `gpu:"tables"` // the objects that are endless planes
	Tile      Tile

	Clearances []Clearance `gpu:"tables"` // for each solid
	Distances  []float32   `gpu:"voxels"`
	Skins      []Skin      `gpu:"voxels"` // beside Distances
}

// BVHDepth is the most levels in the world's BVH, and again in the BVH of a mesh below it.
const BVHDepth = 12

// MaxNodes is the most nodes in all BVHs, since a traversal keeps a node's index in 24 bits.
const MaxNodes = 1 << 24

// Node has eight slots, each empty or holding another node or up to four triangles (after Ylitie et al. 2017).
// Bit k of a slot's number is set if it lies toward the high end of axis k, so that numbers tell a ray the order.
type Node struct {
	Origin        vec.V3 // a slot's box has its corners at Origin + Step x the bytes of X, Y and Z
	FirstChild    uint32 // the nodes in its slots follow each other from here
	Step          vec.V3
	FirstTriangle uint32 // and so do the triangles
	X, Y, Z       Slabs
	Inner         uint32 // bit s: slot s holds a node
	Filled        uint32 // bit 4 s + i: slot s holds more than i triangles
	Instance      uint32 // from this node down all is in the space of this object; or None
	Padding       uint32
}

// Slabs bounds a node's slots along one axis, a byte each: slots 0 to 3 in the first word, 4 to 7 in the second.
type Slabs struct{ Low0, Low1, High0, High1 uint32 }

// Triangle holds its corners an axis to a row, so that a ray reorders the axes just by where it reads.
// The first corner has the widest angle, which keeps the normal of a needle accurate.
type Triangle struct{ Rows [3]Row }

// Row is one coordinate of a triangle's three corners, and a word that fills it to 16 bytes.
type Row struct {
	Corners vec.V3
	Tag     uint32
}

// What the Tag of each of a triangle's rows holds.
const (
	FaceTag       = 0 // its index in Faces
	ObjectTag     = 1 // its object, or None if instances share it
	ErrorBoundTag = 2 // the float32 error bound of points on it, in its own space, with Touching as its lowest bit
)

// Touching marks a triangle that coincides with a face of another object.
const Touching = 1

// Face is a triangle in its mesh's own order.
type Face struct {
	A, B, C  uint32 // its corners' numbers among the mesh's vertices
	Triangle uint32 // its index in Triangles
}

// Quad is a vertex value of four numbers.
type Quad struct {
	XYZ vec.V3
	W   float32
}

// Placing says in which space an object's triangles are stored.
type Placing uint32

// The ways that an object's triangles are placed.
const (
	Flattened Placing = 0 // they are stored in world space
	Instanced Placing = 1 // they are stored in the mesh's space
	Tiled     Placing = 2 // likewise, and repeat along X and Z
	Planar    Placing = 3 // one unit triangle in world space stands for an endless level plane
)

// Object is one placed mesh.
type Object struct {
	Material      uint32
	Solid         uint32 // the solid that it bounds, or 0
	Placing       Placing
	FirstNormal   uint32 // this and the like are None where the mesh has no such values
	FirstTriangle uint32 // in Faces
	Triangles     uint32
	FirstRun      uint32 // the first of the lights that hold its triangles, or None
	FirstUV0      uint32
	ToMesh        vec.Affine
	ToWorld       vec.Affine
	Size          vec.V3  // stretches the mesh's space into the shape's: every box and sphere shares one mesh
	Handedness    float32 // -1 if ToWorld mirrors, else 1
	FirstUV1      uint32
	FirstColor    uint32
	FirstTangent  uint32
	Offset        float32 // of an instance from the world's origin, in the mesh's units: its points round that coarsely
}

// Tile is the surface of a wavy ocean: a square mesh that repeats without end.
type Tile struct {
	Period    float32 // 0: there is none
	Low, High float32 // heights in the mesh's space, a little generous
	Root      uint32
	Object    uint32
}

// Solid is the inside of a closed mesh. Solids are sorted by priority, so where two overlap the higher index wins.
// Index 0 is the vacuum outside them all.
type Solid struct {
	Low    vec.V3 // bounds, a little generous
	IOR    float32
	High   vec.V3
	Medium uint32 // or None
	Index  IndexID
	// Chainable is nonzero if the chain solver goes through it even where light paths could.
	Chainable  uint32
	Dispersion Dispersion
	_          [1]uint32
}

// IndexID identifies an index of refraction: two regions have the same index exactly when their IDs are equal.
// The ID is the number of the first solid with that index, so the zero value is the vacuum's.
type IndexID uint32

// NoIndex marks what lies in regions of more than one index, such as a light that straddles an interface.
const NoIndex IndexID = None

// Clearance is a grid of cubic cells over a solid. For each cell's centre, Distances holds a lower bound on the
// distance to the nearest surface. X varies fastest; a solid with no grid has no cells.
type Clearance struct {
	Low     vec.V3
	Cell    float32 // the side of a cell
	X, Y, Z uint32  // cells along each axis
	First   uint32
}

// Skin is the plane of a solid's boundary near a cell of its Clearance. It is an estimate.
type Skin struct {
	Normal vec.V3  // the mean of the outward unit normals, so it is short where they differ
	Depth  float32 // of the cell's centre below the plane
}
