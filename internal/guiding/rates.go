package guiding

import (
	"context"
	"math"
	"slices"

	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
	"github.com/tyndall-render/tyndall/internal/parallel"
)

// Each class of connection gets the rate at which the picture's variance times its work is least. A connection that
// is made m times as often adds 1/m times its square to the variance, and m times its work.

const (
	// However little the pilot has seen a class bring, it keeps these parts of its connections.
	leastFirst, leastLater = 1.0 / 4, 1.0 / 8
	// A class's median estimate gets from 2^leastOctave to 2^mostOctave connections. So one that is eight times the
	// median, as beside a lamp, is always made.
	leastOctave, mostOctave = -3.0, 6.0
	// unseen is the share of the variance that any class may have without the pilot's knowing. It gives a class that
	// takes little work a higher floor.
	unseen = 0.004
	// leastTrials is the number of connections below which a class is left as it is.
	leastTrials = 24
	// priorTrials is the number of a class's trials with light at which it counts for as much as its kin.
	priorTrials = 8
	// trialMarch is how many times as often as flights the trial round connects from sunlit fog.
	trialMarch = 4
	// tapsPerCell is how finely a march samples a grid in which few cells are lit.
	tapsPerCell = 0.6
	// mostMarch bounds how much more often than that round a march is asked to.
	mostMarch = 4
	// mostVariance caps the relative variance of a sample that rates are set for. One hard part of a picture should not
	// make the rest noisy.
	mostVariance = 2
	// stratified is about the part of the variance of independent samples that a job's have.
	stratified = 0.5
	// A camera's roulette suits usualVariance. In a quieter picture its threshold falls, to leastRoulette times that.
	usualVariance, leastRoulette = 0.5, 0.25
	// worthRating is the ratio of costs below which a job without a march takes the rates. They take time themselves,
	// but less beside the guide's.
	worthRating, worthRatingGuided = 0.92, 0.96
	// always is a floor above which no throughput meets roulette.
	always = 1e6
)

// A forecast holds a job's variance and work, each over that of a round.
type forecast struct{ variance, work float64 }

func (f forecast) cost() float64 { return f.variance * f.work }

// surveySun gives the learner's scene the grid of its strongest sun, and returns a round with that grid. If no grid
// could describe a sun, as none does the glitter of a rough sea, it returns the round that it was given.
func (l *learner) surveySun(ctx context.Context, r *round, paths int) (*round, error) {
	sun := strongestSun(l.plain)
	if sun == table.None || l.plain.Features.Glitter {
		return r, nil
	}
	grid, found := boxAround(r)
	if !found {
		return r, nil
	}
	grid.Light = sun
	if err := fillGrid(ctx, l.plain, &grid, l.Seed); err != nil {
		return nil, err
	}
	grid.TapsPerMetre = tapsPerCell * contrast(&grid, r) * grid.CellsPerMetre
	l.plain.Rates = table.Rates{Classes: trialRates(), Sun: grid}
	l.plain.Features.Rates, l.plain.Features.SunGrid = true, true
	return l.run(ctx, l.plain, paths)
}

// A rating is a scene, and what is expected of it beside a round.
type rating struct {
	scene *table.Scene
	forecast
}

// rate returns a scene with the rates and the roulette that one of its rounds calls for.
func (l *learner) rate(sc *table.Scene, r *round) rating {
	if !l.isRated {
		return rating{sc, forecast{variance: 1, work: 1}}
	}
	out, rates := new(*sc), table.Rates{Classes: trialRates(), Sun: l.plain.Rates.Sun}
	levels := l.pixelLevels(r)
	expected, variance := l.fitRates(r, levels, rates.Classes)
	// A path is worth following further where a sample's deviation is small.
	out.Job.Roulette *= float32(min(max(math.Sqrt(variance/usualVariance), leastRoulette), 1))
	out.Rates, out.Features.Rates, out.Features.SunGrid = rates, true, l.plain.Features.SunGrid
	worthwhile := worthRating
	if sc.Features.Guiding {
		worthwhile = worthRatingGuided
	}
	if expected.cost() > worthwhile && !isMarched(out) {
		out.Rates, out.Features.Rates, out.Features.SunGrid = table.Rates{}, false, false
		expected = forecast{variance: 1, work: 1}
	}
	if !sc.Features.Guiding && !l.OnGPU { // there the larger slot and the uneven paths cost more than a split saves
		if splitting, change := fitSplitting(r, levels); change.cost() < worthSplitting {
			out.Rates.Splitting, out.Features.Splitting = splitting, true
			raiseFirst(out.Rates.Classes, math.Sqrt(change.work/change.variance))
			expected.work *= change.cost() // the variance stays that of one path
		}
	}
	return rating{out, expected}
}

func isMarched(sc *table.Scene) bool { return sc.Features.SunGrid && sc.Features.Equiangular }

// trialRates returns the rates at which nearly every connection is made.
func trialRates() []table.Rate {
	rates := make([]table.Rate, table.Classes)
	for i := range rates {
		switch class := table.Class(i); {
		case class&table.FromMedium == 0 || class&table.ToSun == 0:
			rates[i] = table.Rate{Least: always}
		case class&table.Sunlit != 0:
			rates[i] = table.Rate{Factor: trialMarch, Least: 1}
		default:
			rates[i] = table.Rate{Least: 1}
		}
	}
	return rates
}

// fitRates improves rates by the trials of a round. It also returns the relative variance of a sample at those rates.
func (l *learner) fitRates(r *round, levels *pixelLevels, rates []table.Rate) (forecast, float64) {
	var classes [table.Classes][]trial
	variance := relate(r, levels, &classes)
	addPriors(&classes)
	work := r.work.all
	// The best rate of each class depends on the totals, and they on all the rates.
	newVariance, newWork := variance, work
	for range 2 {
		price := min(newVariance, mostVariance*r.paths()) / newWork
		newVariance, newWork = variance, work
		parallel.Spans(l.Threads, len(classes), 1, func(first, end int) {
			for class := first; class < end; class++ {
				if len(classes[class]) >= leastTrials {
					rates[class] = bestRate(classes[class], price, work)
				}
			}
		})
		for class, trials := range classes {
			if len(trials) >= leastTrials {
				moreVariance, moreWork := change(trials, rates[class])
				newVariance, newWork = newVariance+moreVariance, newWork+moreWork
			}
		}
		newVariance = max(newVariance, variance/mostMarch)
	}
	return forecast{variance: newVariance / variance, work: newWork / work}, newVariance / r.paths()
}

// relate sorts a round's trials into their classes, with their light over the level of their pixel. It returns the sum
// of the samples' variances in the same units, as a job's would have them.
func relate(r *round, levels *pixelLevels, classes *[table.Classes][]trial) (variance float64) {
	for s, other := range r.pairs() {
		variance += stratified * levels.laterSquare(s, other)
		for _, t := range s.trials {
			relative := float64(t.light) / levels.beside(other)
			if t.square = float32(relative * relative); vec.IsFinite(t.square * t.Shape) {
				classes[t.Class] = append(classes[t.Class], t)
			}
		}
	}
	return variance + 1e-30
}

// addPriors moves the squares of each class toward what the classes of the same light bring for their shapes, the more
// so the fewer of its trials have found its light.
func addPriors(classes *[table.Classes][]trial) {
	kinOf := func(class int) table.Class {
		if c := table.Class(class); c&table.Sunlit == 0 { // only the grid puts both ways in the same units
			return c & (table.ToSun | table.ToFinite | table.Solved | table.Outshone | table.Extra)
		}
		return table.Sunlit
	}
	estimate := func(t *trial) float64 { return float64(t.Shape/t.p) * float64(t.Shape/t.p) }
	var kin [table.Classes]ratio
	for class, trials := range classes {
		for i := range trials {
			kin[kinOf(class)].add(float64(trials[i].square), estimate(&trials[i]))
		}
	}
	for class, trials := range classes {
		var sum, squares float64
		for _, t := range trials {
			sum, squares = sum+float64(t.square), squares+float64(t.square)*float64(t.square)
		}
		share := priorTrials / (priorTrials + sum*sum/(squares+1e-60))
		for i := range trials {
			t := &trials[i]
			t.square = narrow((1-share)*float64(t.square) + share*kin[kinOf(class)].value()*estimate(t))
		}
	}
}

// bestRate returns the rate that adds the least to the variance, with work counted as variance at a price. allWork is
// that of the round.
func bestRate(trials []trial, price, allWork float64) table.Rate {
	best := table.Rate{Least: leastFirst}
	if trials[0].Class&table.Later != 0 {
		best.Least = leastLater
	}
	var work float64
	for i := range trials {
		work += float64(trials[i].work)
	}
	best.Least = max(best.Least, float32(min(1, math.Sqrt(unseen*allWork/work))))
	var shapes []float32
	for i := 0; i < len(trials); i += len(trials)/64 + 1 {
		shapes = append(shapes, trials[i].Shape)
	}
	slices.Sort(shapes)
	usual := max(shapes[len(shapes)/2], 1e-12)
	least := math.Inf(1)
	for rate, octave := best, leastOctave; octave <= mostOctave; octave += 0.5 {
		rate.Factor = float32(math.Exp2(octave)) / usual
		variance, work := change(trials, rate)
		if cost := variance + price*work; cost < least {
			best, least = rate, cost
		}
	}
	return best
}

// change returns what a rate would add to the variance and to the work of some trials.
func change(trials []trial, rate table.Rate) (variance, work float64) {
	for i := range trials {
		t := &trials[i]
		if t.Class.IsCertain() {
			break
		}
		m := min(t.most, max(rate.Factor*t.Shape, rate.Least*t.Unit, 1e-9)) / t.p
		variance, work = variance+float64(t.square*(1/m-1)), work+float64(t.work*(m-1))
	}
	return variance, work
}
