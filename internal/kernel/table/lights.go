package table

import (
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// LightKind selects the code that samples and evaluates a Light.
type LightKind uint32

// Kinds of Light.
const (
	SunLight   LightKind = iota
	SkyLight             // the part of the environment that is brighter than its mean
	PointLight           // also a spot, and a sphere when it has a radius
	RectangleLight
	TriangleLight // a run of an emissive object's triangles
	GlowLight     // all emissive volumes; package medium samples its points
	DiscLight
	BeamLight
)

// GaussianBeam is the Profile of a beam that is not flat.
const GaussianBeam = 1

// Lights lists the distant lights, then the spheres, rectangles and discs, the triangles, the beams, and last any
// GlowLight.
type Lights struct {
	List []Light     `gpu:"tables"`
	BVH  []LightNode `gpu:"tables"` // over the finite lights
	// TriangleCDFs holds, for each run of n > 1 triangles, the n + 1 values of a cdf by power.
	TriangleCDFs []float32 `gpu:"texels"`
	// Profiles holds each measured profile: the counts of its polar angles and azimuths; its peak over its root mean
	// square; those angles, in radians and in turns; its values over the peak, azimuth by azimuth; the cdf over the
	// rings between the polar angles; and each ring's cdf over the azimuths.
	Profiles []float32  `gpu:"texels"`
	Warps    []WarpNode `gpu:"texels"`
	Distant  uint32     // how many of List are distant
	Sky      Sky
}

// Light is one light source.
type Light struct {
	Position vec.V3 // its centre
	Kind     LightKind
	// Direction is the axis of a spot, the normal of a rectangle, or the direction toward a sun.
	Direction vec.V3
	// Size is an area, or a sun's solid angle. A light of size 0 is a delta light, which no ray can hit.
	Size float32
	// Le is radiance. For a delta light it is intensity, a sun's irradiance, or a beam's power.
	Le spectrum.Spectrum
	// Index is that of the region that holds the light, or NoIndex if the light straddles an interface.
	Index IndexID

	EdgeU  vec.V3 // from a rectangle's centre to the middle of one side
	Radius float32
	EdgeV  vec.V3
	Range  float32 // glTF's cut-off distance, or 0

	Cone       Cone
	ErrorBound float32 // a shadow ray stops this far short of the light

	Object              uint32
	Triangle, Triangles uint32 // the first of a run, in Geometry.Faces, and the run's length
	FirstCDF            uint32 // in Lights.TriangleCDFs

	PMF  float32 // of a distant light among the distant ones
	Node uint32  // a finite light's leaf in the BVH

	// Profile is a beam's kind or, unless it is 0, one more than the place of a point's measured profile, or of the
	// WarpNode of a run's first triangle.
	Profile uint32
	// Spread is the solid angle of a flat beam, or the tangent of half a Gaussian one's divergence.
	// For a run of triangles it is the share of their object that is lit.
	Spread float32

	Basis  Basis  // of Le
	Source uint32 // its place among the scene's flattened lights, if it is one of them
	_      [2]uint32
}

// IsDelta reports whether the light is a beam, or a sun or a point of no size. No ray can hit those.
func (l *Light) IsDelta() bool {
	return l.Size == 0 && (l.Kind == SunLight || l.Kind == PointLight || l.Kind == BeamLight)
}

// Has reports whether there is a light of this kind.
func (l *Lights) Has(kind LightKind) bool {
	for i := range l.List {
		if l.List[i].Kind == kind {
			return true
		}
	}
	return false
}

// HasDelta reports whether some light is a delta light, so that no emitter hit could stand in for light paths.
func (l *Lights) HasDelta() bool {
	for i := range l.List {
		if l.List[i].IsDelta() {
			return true
		}
	}
	return false
}

// WarpNode is a cell of a quadtree over the unit square of a triangle.
type WarpNode struct {
	Left     float32    // the probability of the half with the lower X
	Lower    [2]float32 // in each half, that of the quarter with the lower Y
	Children uint32     // the first of four, in rows; 0 in a leaf
}

// Cone is a spot's falloff, clamp(t, 0, 1)^2 with t = (cos(theta) - cos(outer)) / (cos(inner) - cos(outer)).
//
// A float32 cosine cannot resolve a narrow cone, so t is computed as (Edge - c^2) Slope. Here c is the chord between
// the emitted direction and Pole times the axis, for which c^2 = 2 - 2 Pole cos(theta).
type Cone struct {
	Pole  float32 // 1, or -1 if the outer angle exceeds 90 degrees, or 0 if the light has no cone
	Edge  float32 // c^2 at the outer angle
	Slope float32 // plus or minus vec.Far for a hard edge
}

// LightNode bounds the positions, power and emitted directions of some finite lights. Nodes are stored depth first,
// so a node's first child follows it and the second stands at the first one's Skip.
type LightNode struct {
	Low     vec.V3
	Power   float32 // a light's peak intensity; above the leaves, the sum of those weighted by their cones
	High    vec.V3
	Skip    uint32 // the first node after this subtree
	Axis    vec.V3
	Cosine  float32 // of the widest angle from Axis at which light leaves
	Sine    float32
	Light   uint32 // in a leaf; else None
	Visible uint32 // nonzero if the subtree holds a sphere or a rectangle
	_       [1]uint32
}

// Sky is the environment: a colour, times an equirectangular image if there is one.
type Sky struct {
	Radiance      spectrum.Spectrum
	ToImage       vec.Affine        // a rotation
	Background    spectrum.Spectrum // what the camera sees instead, if HasBackground
	HasBackground uint32

	Basis, BackgroundBasis Basis

	Texels        []spectrum.Spectrum `gpu:"texels"`
	Width, Height uint32

	// CDFs holds the marginal cdf over Rows (Rows + 1 values), then each row's conditional cdf over Columns.
	CDFs          []float32 `gpu:"texels"`
	Columns, Rows uint32
	PMF           float32 // the SkyLight's, or 0 if there is none
}

// IsLamp reports whether a light is a rectangle, a disc or a sphere, which rays hit in closed form.
func (l *Light) IsLamp() bool {
	return l.Size > 0 && (l.Kind == RectangleLight || l.Kind == DiscLight || l.Kind == PointLight)
}
