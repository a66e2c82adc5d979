package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/bsdf"
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/light"
	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/sampler"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// Stage names the function that a path needs next.
type Stage uint32

// The stages, in about the order in which a path meets them. Each has a function of the same name, less the prefix.
// A light path has its own function for each, and three stages that only it has.
const (
	Idle Stage = iota // the path's item has no samples left
	StageStart
	StageIntersect
	StageFreeFlight
	StageRandomWalk
	StageShadeSurface
	StageHitEmitter
	StageHitAfterChain
	StageMarch
	StageCrossReceivers
	StageSampleEquiangular
	StageSampleLight
	StageSolveSingle
	StageSolveChain
	StageClaim
	StageConnect
	StageTraceShadow
	StageMerge
	StageScatter
	StageFinish
)

// Path is the whole state of one sample. The zero value is idle.
type Path struct {
	Walk

	// Each of these is of use only with one feature.
	Equiangular equiangular
	SunLobe     sunLobe
	Guiding     guiding
	Rates       rates
	Split       split
	Caustic     caustic
	Arrival     arrival
	Tally       tallyPath
	Clock       clock
	Layers      layers
	History     history
	Shifts      shifts
	Glitters    glitters
}

// Walk is the part of a path that every scene needs.
type Walk struct {
	Stage  Stage
	Resume Stage  // the stage that follows an emitter hit, or a claim
	Item   uint32 // of the batch
	Sample uint32 // within the item

	Sequence sampler.Sequence
	Stream   sampler.Stream
	Hero     uint32 // the channel whose pdfs draw the path
	Lambda   spectrum.Wavelengths

	Events      uint32 // rays so far; it keys the random numbers
	Bounces     uint32 // non-delta events on surfaces
	Scatters    uint32 // events in media
	DeltaRun    uint32 // delta events since the last non-delta one
	Inscattered bool   // the first non-delta event lay in a medium

	Scale     float32           // W n_s^2 of equation 1
	L         spectrum.Spectrum // the sum of the contributions so far
	SensorTau float32           // the sensor's diffuseTau

	Ray       geometry.Ray
	Hit       geometry.Hit
	Inside    medium.Stack
	Flight    medium.Flight // holds beta and rU
	LastLight uint32        // the finite light last hit on this ray, or table.None
	Escaped   bool          // the ray has left the scene

	Vertex   vertex
	Previous previous
	Shadow   Shadow
}

// Assign gives an idle path an item of the batch.
func Assign(p *Path, item uint32) {
	p.Stage = StageStart
	p.Item = item
	p.Sample = 0
}

// depth counts the path's non-delta events.
func depth(p *Path) uint32 { return p.Bounces + p.Scatters }

const (
	atSensor  = table.AtSensor
	onSurface = table.OnSurface
	inMedium  = table.InMedium
)

// vertex is the place from which lights are being sampled, and from which the path then scatters.
type vertex struct {
	Kind   table.VertexKind
	Sensor table.SensorKind // at a sensor
	Cone   float32          // at a table.ConeSensor
	Point  geometry.Point   // in a medium, only its Position
	BSDF   bsdf.BSDF
	Beyond medium.Stack // on the far side of a surface
	Medium uint32

	Beta        spectrum.Spectrum // the throughput of its connections
	DiffuseTau  float32           // see diffuseTau
	Equiangular bool              // it is the extra vertex of equation 10, from which the path does not go on
	Delta       bool              // it does no NEE: it has only delta lobes, or the path has had its bounces

	Pending pending
	Light   light.Sample // the one being connected to, or the one that the path has hit
	Through bool         // MNEE sets out from the far side of the surface
}

// chainType describes the delta events since the previous non-delta vertex. Values 1 to manifold.MaxVertices count
// refractions.
type chainType uint32

const (
	noChain       chainType = 0
	oneReflection chainType = manifold.MaxVertices + 1
	otherChain    chainType = manifold.MaxVertices + 2 // one that MNEE never makes
)

func (c chainType) isSeveral() bool { return c >= 2 && c <= manifold.MaxVertices }

// previous is the vertex of the last non-delta event, which is x in equation 8.
type previous struct {
	Origin   vec.V3
	Wi       vec.V3
	PDFW     float32
	Inside   medium.Stack
	Chain    chainType
	First    geometry.Hit // the chain's first vertex, with T measured from Origin
	InMedium bool         // with Features.Exits
	Covered  bool         // light paths cover its caustics, so its chain solver keeps to chainable solids
}
