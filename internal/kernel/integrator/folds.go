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

// foldThreshold returns the brightness above which a search is bright. It must not depend on y.
func foldThreshold(sc *table.Scene, p *Path, here table.IndexID, target *manifold.Target) float32 {
	l := &sc.Lights.List[p.Vertex.Light.Index]
	if l.Kind != table.SunLight || l.Size == 0 {
		return vec.Far
	}
	if here == target.Index {
		return brightReflection
	}
	ratio := sc.Geometry.Solids[target.Index].IOR / sc.Geometry.Solids[here].IOR
	return brightRefraction * ratio * ratio
}

// offer takes in a search of this brightness, and reports whether its roots replace those that are kept.
func (f *Folds) offer(b, u float32) bool {
	f.Count, f.Sum = f.Count+1, f.Sum+b
	if u*f.Sum >= b {
		return false
	}
	f.Kept = b
	return true
}
