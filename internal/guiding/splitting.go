package guiding

import (
	"math"

	"github.com/tyndall-render/tyndall/internal/kernel/integrator"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

const (
	// seenShare is the part of the variance of a first vertex's own light that outlasts stratification, beside that of
	// the later light. Much of it is that of edges.
	seenShare = 0.3
	// mostSeen keeps one firefly at a first vertex from deciding. The pilot misses as many in the later light.
	mostSeen = 32
	// copyWork is that of putting a path aside and back.
	copyWork = 3
	// margin is the ratio of costs at which more splitting is preferred to less.
	margin = 0.97
	// worthSplitting is the ratio of costs below which paths are split.
	worthSplitting = 0.88
)

// fitSplitting returns the constants of equation R3 at which an unguided round would have cost least, and what they
// would have changed.
func fitSplitting(r *round, levels *pixelLevels) (table.Splitting, forecast) {
	var later ratio
	for s := range r.pairs() {
		later.add(float64(s.light-s.seen), float64(s.first.Kept))
	}
	s := table.Splitting{Mean: narrow(later.value()), Floor: narrow(floorShare * levels.mean.value())}
	best, least := s, forecast{variance: 1, work: 1}
	for octave := 0.0; octave <= 3; octave += 0.25 {
		s.Factor = s.Mean * float32(math.Exp2(octave))
		var variance ratio
		work := r.work.all
		for a, b := range r.pairs() {
			n, square := float64(integrator.Splits(&s, a.seen, a.first.Kept)), levels.laterSquare(a, b)
			seen := seenShare * min(levels.seenSquare(a, b), mostSeen)
			variance.add(seen+square/n, seen+square)
			work += (n - 1) * float64(a.laterWork+copyWork)
		}
		f := forecast{variance: variance.value(), work: work / r.work.all}
		if variance.weight > 0 && f.cost() < margin*least.cost() {
			best, least = s, f
		}
	}
	return best, least
}

// raiseFirst multiplies the rates of the first vertex. Its connections serve all the copies, so they are worth more.
func raiseFirst(rates []table.Rate, factor float64) {
	for class := range rates {
		if r := &rates[class]; table.Class(class)&table.Later == 0 {
			r.Factor, r.Least = r.Factor*float32(factor), max(r.Least, min(1, r.Least*float32(math.Sqrt(factor))))
		}
	}
}
