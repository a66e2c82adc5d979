package integrator

import "github.com/tyndall-render/tyndall/internal/kernel/vec"

// The dimensions of the sampler at each event. A number is keyed by its event and its dimension, so leaving one
// undrawn shifts no other. Only what is drawn an unknown number of times comes from Path.Stream.
const (
	dimDirection = 0
	dimLobe      = 1
	dimTau       = 2
	dimRoulette  = 3
	dimPick      = 4 // each of these three is for a distant light, and is followed by its twin for a finite one
	dimLight     = 6
	dimDistance  = 8
	dimHero      = 12 // 10 and 11 are package sensor's
	dimEmission  = 13 // and the next
	dimSharp     = 15
	dimExtra     = 16 // added for an equiangular vertex
	dimMarch     = 16 // and the next two, none of which has a twin
	dimBranch    = 19
	dimRate      = 24 // and its twin
	dimExtraRate = 28 // and its twin
	dimRayRate   = 30
	dimGlitter   = 26 // and the next, for an equiangular vertex
	dimShift     = 31
	dimensions   = 32
)

// stratifiedDepth is how many non-delta events draw from the Sobol sequence. Later ones gain too little from it.
const stratifiedDepth = 2

func get1D(p *Path, dimension uint32) float32 {
	if depth(p) > stratifiedDepth {
		return p.Sequence.Hashed1D(p.Events*dimensions + dimension)
	}
	return p.Sequence.Get1D(p.Events*dimensions + dimension)
}

func get2D(p *Path, dimension uint32) vec.V2 {
	if depth(p) > stratifiedDepth {
		return p.Sequence.Hashed2D(p.Events*dimensions + dimension)
	}
	return p.Sequence.Get2D(p.Events*dimensions + dimension)
}
