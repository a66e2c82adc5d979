package guiding

import (
	"cmp"
	"math"
	"slices"

	"github.com/tyndall-render/tyndall/internal/kernel/guide"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
	"github.com/tyndall-render/tyndall/internal/parallel"
)

// The terms of table.Region's model of the radiance.
const (
	ambientTerm = iota
	sunTerm
	firstFocusTerm
	terms = firstFocusTerm + maxFoci
)

// model is a node's estimates.
type model struct {
	radiance [terms]float64 // the factor of each term
	mean     float64
	direct   float64 // the mean square
	work     float64 // that follows a ray
}

// sums are what a model is estimated from.
type sums struct {
	terms        [terms]ratio   // each has its share of the light, over beta times its value
	squares      [terms]float64 // of the light, in the same shares
	direct, work ratio
}

func (s *sums) add(other *sums) {
	for i, term := range other.terms {
		s.terms[i].add(term.sum, term.weight)
		s.squares[i] += other.squares[i]
	}
	s.direct.add(other.direct.sum, other.direct.weight)
	s.work.add(other.work.sum, other.work.weight)
}

// A node's estimates start from its parent's, which count for as much as these numbers of its own: of rays that have
// found light, and of records.
const priorHits, priorRecords = 2, 4

// fit estimates the models of a tree. The rays' light is a sum of terms with unknown factors, as in emission
// tomography, and each pass is one step of expectation maximisation.
func fit(root *node, foci []table.Focus, threads int) {
	passes := 3
	leaves := root.leaves(nil)
	falloffs := make([][]float32, len(leaves))
	for pass := range passes {
		parallel.Spans(threads, len(leaves), 16, func(first, end int) {
			for i, leaf := range leaves[first:end] {
				if pass == 0 {
					falloffs[first+i] = leaf.falloffs(foci)
					leaf.model.radiance = firstGuess()
				}
				leaf.count(falloffs[first+i], len(foci))
			}
		})
		root.gather()
		root.estimate(nil)
	}
}

// firstGuess favours the lobes, since a term that starts too low takes many steps to grow.
func firstGuess() (radiance [terms]float64) {
	for i := range radiance {
		radiance[i] = 64
	}
	radiance[ambientTerm], radiance[sunTerm] = 1, 4
	return radiance
}

// falloffs returns the value of each focus's term for each record.
func (n *node) falloffs(foci []table.Focus) []float32 {
	values := make([]float32, len(n.records)*len(foci))
	for i := range n.records {
		for k := 0; k < len(foci) && n.records[i].beta > 0; k++ {
			r := &n.records[i]
			_, falloff := guide.Eval(&foci[k], r.position, r.direction)
			values[i*len(foci)+k] = falloff * r.exposure
		}
	}
	return values
}

// count shares out the light of a leaf's records among the terms of its model.
func (n *node) count(falloffs []float32, foci int) {
	n.sums = sums{}
	s, used := &n.sums, firstFocusTerm+foci
	var values [terms]float64
	for i := range n.records {
		r := &n.records[i]
		if r.direct >= 0 {
			s.direct.add(float64(r.direct)*float64(r.direct), 1)
		}
		if r.beta == 0 {
			continue
		}
		s.work.add(float64(r.work), 1)
		values[ambientTerm], values[sunTerm] = 1, float64(r.sun)
		for k, falloff := range falloffs[i*foci:][:foci] {
			values[firstFocusTerm+k] = float64(falloff)
		}
		light, expected := float64(r.light), 0.0
		for t, value := range values[:used] {
			s.terms[t].weight += float64(r.beta) * value
			expected += n.model.radiance[t] * value
		}
		for t := 0; t < used && light > 0 && expected > 0; t++ {
			share := light * n.model.radiance[t] * values[t] / expected
			s.terms[t].sum += share
			s.squares[t] += share * light
		}
	}
}

// gather gives each node the sums of its leaves.
func (n *node) gather() {
	if n.children == nil {
		return
	}
	n.sums = sums{}
	for i := range n.children {
		n.children[i].gather()
		n.sums.add(&n.children[i].sums)
	}
}

// estimate sets the models from a node down. Each is the mean of a gamma posterior whose prior is the parent's, so a
// region in which no light was seen is taken to be as dark as its number of rays can show, and no darker.
func (n *node) estimate(parent *node) {
	s, m := &n.sums, &n.model
	*m = model{}
	var all, allPrior ratio
	for t, term := range s.terms {
		all.sum += term.sum
		if parent != nil && parent.sums.terms[t].sum > 0 && parent.model.radiance[t] > 0 {
			hits := priorHits * parent.sums.squares[t] / parent.sums.terms[t].sum
			term.add(hits, hits/parent.model.radiance[t])
			allPrior.sum = max(allPrior.sum, hits)
		} else if parent != nil {
			m.radiance[t] = parent.model.radiance[t]
			continue
		}
		m.radiance[t] = term.value()
	}
	all.weight = s.terms[ambientTerm].weight
	direct, work := s.direct, s.work
	if parent != nil {
		direct.add(priorRecords*parent.model.direct, priorRecords)
		work.add(priorRecords*parent.model.work, priorRecords)
		if parent.model.mean > 0 {
			all.add(allPrior.sum, allPrior.sum/parent.model.mean)
		}
	}
	m.mean, m.direct, m.work = all.value(), direct.value(), work.value()
	for i := 0; n.children != nil && i < 2; i++ {
		n.children[i].estimate(n)
	}
}

// A style is how one kind of vertex is learned.
type style struct {
	records int // in a region, about
	// These stand for the root mean square of a ray's light over its mean, and that over the deviation of a sample.
	onward, branching float64
}

// Where the shade tells the fine structure, regions can be larger, and the rest of the light varies less.
var usual, shaded = style{64, 5, 1.5}, style{1024, 1.5, 2}

// directGain is 1 over the relative deviation of a sample, for which connections are rationed.
const directGain = 1.5

// leastShare is the part of a region's light that a focus must bring to be kept there.
const leastShare = 0.04

// region returns a leaf's row of the table. The optimal number of estimates of a contribution is its root mean square
// over the sample's standard deviation, times the root of the ratio of their costs.
func (n *node) region(foci []table.Focus, price prices, s style) table.Region {
	m := &n.model
	worth := func(work float64) float64 { return math.Sqrt(price.sample / cmp.Or(work, price.sample)) }
	r := table.Region{
		Low: n.low, High: n.high, Ambient: narrow(m.radiance[ambientTerm]), Sun: narrow(m.radiance[sunTerm]),
		Mean: narrow(m.mean), Direct: narrow(directGain * math.Sqrt(m.direct) * worth(price.connecting)),
		Onward: float32(s.onward * worth(m.work)), Branching: float32(s.branching * worth(price.branch)),
	}
	type lit struct {
		focus int
		light float64
	}
	var brightest []lit
	stride := len(n.records)/8 + 1
	for k := range foci {
		var light, count float64
		for i := 0; i < len(n.records); i += stride {
			_, solidAngle := guide.Toward(&foci[k], n.records[i].position)
			light, count = light+m.radiance[firstFocusTerm+k]*float64(solidAngle)/math.Pi, count+1
		}
		if light/count > leastShare*m.mean {
			brightest = append(brightest, lit{k, light})
		}
	}
	slices.SortStableFunc(brightest, func(a, b lit) int { return cmp.Compare(b.light, a.light) })
	for _, l := range brightest[:min(len(brightest), table.RegionFoci)] {
		r.Foci[r.Count], r.Bright[r.Count] = uint32(l.focus), narrow(m.radiance[firstFocusTerm+l.focus])
		r.Count++
	}
	return r
}

// unknownRegion stands for a kind of vertex that the pilot has never met, and gives up little there.
func unknownRegion(meanSample float64) table.Region {
	return table.Region{
		Low: vec.Splat(-vec.Far), High: vec.Splat(vec.Far), Mean: narrow(meanSample), Ambient: narrow(meanSample),
		Direct: narrow(1000 * meanSample), Onward: 8,
	}
}

// maxRadiance keeps the kernel's products finite.
const maxRadiance = 1e18

func narrow(radiance float64) float32 { return float32(min(radiance, maxRadiance)) }
