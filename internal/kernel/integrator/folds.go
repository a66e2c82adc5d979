package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// At a fold of a caustic J falls to zero, so 1/J has a tail whose every octave adds as much variance as the last. The
// sun's disc blurs the caustic, but one point of it may still lie on the fold. So a search that finds very bright
// roots is repeated for other points of the disc, and the bright ones are averaged (equation 6a).

const (
	// A search is bright above these multiples of what a flat interface gives. A reflection carries less light.
	brightRefraction, brightReflection = 6, 16
	// foldSearches is how many more searches follow a bright one.
	foldSearches = 12
	// A search is never bright if it visits more than foldNodes, or finds one root: those of a fold come in pairs. Such
	// are the searches about the focus of a lens, which no point of the sun would change.
	foldNodes = 96
)

// Folds is the state of equation 6a. The zero value is that between two connections.
type Folds struct {
	Left  uint32  // searches
	Count float32 // of those that have been bright
	Sum   float32 // of their brightness
	Kept  float32 // the brightness of the one whose roots are kept
}

// brightness is the sum of some roots' 1/J, each over its pmf.
func brightness(roots *[2]manifold.Root, found uint32) (sum float32) {
	if found > 0 {
		sum = roots[0].InvPMF / roots[0].Jacobian
	}
	if found > 1 {
		sum += roots[1].InvPMF / roots[1].Jacobian
	}
	return sum
}

// foldThreshold returns the brightness above which a search from the vertex, in a region, is bright. It must not depend
// on y. Later vertices in a medium bring too little to be worth it.
func foldThreshold(sc *table.Scene, p *Path, here table.IndexID) float32 {
	l := &sc.Lights.List[p.Vertex.Light.Index]
	if l.Kind != table.SunLight || l.Size == 0 || vertexClass(p) == table.FromMedium|table.Later {
		return vec.Far
	}
	if here == l.Index {
		return brightReflection
	}
	ratio := sc.Geometry.Solids[l.Index].IOR / sc.Geometry.Solids[here].IOR
	return brightRefraction * ratio * ratio
}

// next returns the point of the sun for one of the further searches.
func (f *Folds) next(sun *table.Light, u vec.V2) vec.V3 {
	f.Left--
	return sun.Direction.InCone(sun.Size, u)
}

// offer takes in a bright search, and reports whether its roots are to be kept. Each is, in proportion to its
// brightness.
func (f *Folds) offer(b float32, isFirst bool, u float32) bool {
	if isFirst {
		f.Left, f.Count, f.Sum = foldSearches, 0, 0
	}
	f.Count, f.Sum = f.Count+1, f.Sum+b
	if !isFirst && u*f.Sum >= b {
		return false
	}
	f.Kept = b
	return true
}

// weigh makes the roots that have been kept stand for the mean of the bright searches.
func (f *Folds) weigh(roots *[2]manifold.Root) {
	scale := f.Sum / (f.Count * f.Kept)
	roots[0].InvPMF *= scale
	roots[1].InvPMF *= scale
}
