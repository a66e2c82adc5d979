package table

import "github.com/tyndall-render/tyndall/internal/kernel/vec"

// Replicas is how many targets, each with its own scramble, share one sensor or probe. Their spread gives its error.
const Replicas = 64

// Job says how paths start, where they end and what is kept of them.
type Job struct {
	Channels uint32 // sums for each item; the first three are the red, green and blue of the result
	Camera   Camera
	Sensors  []Sensor `gpu:"tables"` // target t starts at Starts[t / Replicas]; none: at the camera

	MaxBounces, MaxScatters uint32 // None for no limit
	// Roulette is the throughput below which a young path may be ended, its survivors being raised to it.
	Roulette   float32
	Importance []Importance `gpu:"tables"` // for each solid
	// Inscatter, if nonzero, fills channels 3 to 5 with the part of the result that media scatter or emit into the
	// view before it reaches a non-delta surface.
	Inscatter uint32
	// Shares, if nonzero, is the first of ShareChannels channels that split the result by technique.
	Shares uint32
	// Split, if nonzero, is the first of six channels: the direct part of a reading, and then the diffuse.
	Split uint32
	// Disabled turns techniques off. None of them changes a mean where lights have a size, and the checks show it.
	Disabled Technique
	// Muted techniques run and keep their MIS weights, but what they find is dropped. The loss is their share.
	Muted Technique
	// Heterogeneous is nonzero if some volume's density varies too much to be estimated from one point.
	Heterogeneous uint32
	Lamps         Lamps    // with Features.ManyLamps
	Shapes        []uint32 `gpu:"tables"` // each object's id in the AOV pass
	// Matte, if nonzero, has the first surface's rays fill MatteSlots, with Shapes for keys.
	Matte    uint32
	Roles    Roles
	Layers   Layers
	Bake     Bake
	Clock    Clock
	Observer Observer
	Sea      RoughSea
}

// InscatterChannel is the first of the three channels of Job.Inscatter.
const InscatterChannel = 3

// Importance estimates how fast light from outside is attenuated with depth in a solid, per metre. Zero gives no
// estimate. It changes the variance and never the mean.
type Importance struct {
	Direct, Diffuse float32
	FillsBounds     uint32 // nonzero if depth can be measured from the solid's box
	HasExits        uint32 // nonzero if its boundary is a delta interface, and it has a Skin
	IsPlain         uint32 // nonzero if it has a Clearance, and no volume or lamp may lie in it
}

// RoughSea describes the Glittering surfaces.
type RoughSea struct {
	Index IndexID // of their water
	Alpha float32 // the root mean square of their slopes, the mesh's included
}

// Lamps describes the thin media around many lamps. It changes the variance and never the mean.
type Lamps struct {
	Forward float32 // k = (1 + g) / (1 - g), for phase functions with the mean cosine g
	Reach   float32 // a ray that starts within so many metres of the lamps' box is among them
}

// Technique is a set of sampling techniques, one to a bit.
type Technique uint32

// The techniques.
const (
	MNEE        Technique = 1  // manifold next-event estimation, through and off delta interfaces
	Equiangular Technique = 2  // equiangular and forced scattering along a ray
	SunLobe     Technique = 4  // directions sampled about the sun
	LightPaths  Technique = 8  // paths from the lights
	Glitter     Technique = 64 // connections by way of a rough sea
	Guiding     Technique = 16 // branches toward the light that a pilot has found, and roulette by that light
)

// Channels of the AOV pass (Features.AOV), which looks through delta interfaces to the first other surface.
// Depth and ID are those of the pixel's centre and only sample 0 adds to them: do not divide them by the samples.
const (
	AOVAlbedo        = 0 // three channels
	AOVNormal        = 3 // three: the shading normal, in the world's axes, facing the viewer
	AOVTransmittance = 6 // three: of the media on the way
	AOVAlpha         = 9
	AOVDepth         = 10 // metres along the ray; 0 where it escapes
	AOVID            = 11 // the shape's place in the flattened scene, from 1; 0 where the ray escapes
	AOVChannels      = 12
	AOVCatcher       = 12 // if there is one channel more: the part of 1 - alpha that shadow catchers take
)

// Projection says how a camera maps pixels to rays.
type Projection uint32

// Projections of a Camera.
const (
	Perspective  Projection = 0
	Orthographic Projection = 1
	Panorama     Projection = 2 // it and those after it have no image plane
	Equidistant  Projection = 3
	Equisolid    Projection = 4
)

// Camera turns pixels into rays.
type Camera struct {
	Position           vec.V3
	Right, Up, Forward vec.V3
	Projection         Projection
	Width, Height      uint32 // of the region that is rendered
	// Left and Top place that in the whole picture, which has Margin more columns.
	Left, Top, Margin uint32
	// The image point (x, y), in pixels from the top left corner, lies at Corner + (x, y) Step along Right and Up:
	// one unit ahead in perspective, in metres if orthographic, and in radians of longitude and latitude in a panorama.
	Corner, Step      vec.V2
	LensRadius, Focus float32
	Near, Far         float32 // along Forward or, with no image plane, along the ray; 0: none
	Lens              Lens    // with Features.Lens
	BoxFilter         uint32
	Inside            [4]uint32 // the medium.Stack at Position, unless Features.FindStack
}

// Lens takes ideal image points, in the units of Camera.Corner, to real ones.
type Lens struct {
	Reach    float32 // the radius beyond which ideal points get no light
	Distorts uint32  // nonzero if any term below is
	// The radial gain is a ratio of polynomials in the squared radius. These are their terms after the constant 1.
	Numerator   [4]float32
	Denominator [3]float32
	Tangential  vec.V2 // OpenCV's -p1 and p2
}

// SensorKind says how a sensor weighs the directions that light comes from.
type SensorKind uint32

// Kinds of Sensor.
const (
	RadianceSensor   SensorKind = 0 // radiance
	IrradianceSensor SensorKind = 1 // irradiance
	HemisphereSensor SensorKind = 2 // scalar irradiance from the facing half
	SphereSensor     SensorKind = 3 // scalar irradiance
	ConeSensor       SensorKind = 4 // the mean radiance over a cone
)

// Sensor is a sensor or a probe: a point, or a rectangle over which the reading is averaged.
type Sensor struct {
	Position     vec.V3
	Kind         SensorKind
	Direction    vec.V3
	EdgeU, EdgeV vec.V3 // from the centre to the middle of a side
	Inside       [4]uint32
	Bins         Bins    // with Features.Times
	Cone         float32 // a ConeSensor's solid angle
	Bands        uint32  // with Features.Bands: its row of Observer.Bands
	Needs        History // it reads only light that has this
}
