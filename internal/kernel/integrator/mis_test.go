package integrator

import (
	"math"
	"testing"

	"github.com/tyndall-render/tyndall/format/scenefile"
	"github.com/tyndall-render/tyndall/internal/compile"
	"github.com/tyndall-render/tyndall/internal/kernel/bsdf"
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/light"
	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// rig is one path in a scene with one sensor.
type rig struct {
	sc       *table.Scene
	work     table.Work
	p        Path
	folds    Folds
	roots    [2]manifold.Root
	counters table.Counters
}

func newRig(t *testing.T, text string) *rig {
	t.Helper()
	loaded, err := scenefile.Parse([]byte(text), "rig.toml")
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := new(compile.Compiler).Compile(t.Context(), loaded.Scene, 0)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := compiled.AimSensors(loaded.Scene.Sensors); err != nil {
		t.Fatal(err)
	}
	batch := table.Batch{Seed: 7, Targets: 1, Samples: 1 << 20, Chunks: 1}
	return &rig{sc: compiled.Tables, work: table.Work{Batch: batch, Sums: make([]float32, 3)}}
}

// connections calls visit for each connection of the sensor's vertex in one sample, with its w_nee.
func (r *rig) connections(sample uint32, visit func(root manifold.Root, weight float32)) {
	p := &r.p
	p.Sample = sample
	for stage := Start(r.sc, &r.work, p, &r.counters); stage != StageScatter; {
		switch stage {
		case StageSampleLight:
			stage = SampleLight(r.sc, p)
		case StageSolveSingle:
			stage = SolveSingle(r.sc, p, &r.roots, &r.folds, &r.counters)
		case StageSolveChain:
			stage = SolveChain(r.sc, p, &r.roots, &r.counters)
		case StageConnect:
			var root manifold.Root
			if takeRoot(r.sc, p, &r.roots, &root) {
				_, pdfW, _ := evalVertex(r.sc, p, root.Wi)
				if cosine := light.Cosine(r.sc, &p.Vertex.Light, root.Leaving); cosine > 0.1 && pdfW.X > 0 {
					visit(root, neeWeight(r.sc, &p.Vertex.Light, &root, cosine, pdfW.X))
				}
			}
			stage = nextAtVertex(r.sc, p)
		}
	}
}

// replay sends a copy of the path along a root, as if it had sampled that way. It returns w_hit, read from what the
// path records, or false if the path does not reach the light as the root does.
func (r *rig) replay(root manifold.Root, refract bool) (float32, bool) {
	p, wanted, vertices := r.p, r.p.Vertex.Light, uint32(0)
	_, pdfW, _ := evalVertex(r.sc, &p, root.Wi)
	p.Ray.Origin, p.Ray.Direction = p.Vertex.Point.Position, root.Wi
	p.Previous = previous{Origin: p.Ray.Origin, Wi: root.Wi, PDFW: pdfW.X, Inside: p.Inside}
	for stage := StageIntersect; ; {
		switch stage {
		case StageIntersect:
			stage = Intersect(r.sc, &p, &r.counters)
		case StageFreeFlight:
			stage = FreeFlight(r.sc, &r.work, &p)
		case StageShadeSurface:
			stage = ShadeSurface(r.sc, &r.work, &p, &r.counters)
		case StageScatter:
			wi, weight := bsdf.EvalDelta(r.sc, &p.Vertex.BSDF, p.Ray.Direction.Neg(), refract)
			if vertices++; weight.IsZero() || vertices > root.Vertices {
				return 0, false
			}
			p.Ray.Origin, p.Inside = spawn(r.sc, &p, wi)
			p.Ray.Direction = wi
			extendChain(r.sc, &p, map[bool]bsdf.Event{true: bsdf.DeltaRefraction, false: bsdf.DeltaReflection}[refract])
			stage = StageIntersect
		case StageHitEmitter, StageHitAfterChain:
			y := p.Vertex.Light
			if p.Escaped && !light.EvalDistant(r.sc, wanted.Index, p.Ray.Direction, &y) ||
				y.Index != wanted.Index || y.Point.Sub(wanted.Point).Length() > 1e-3 || vertices != root.Vertices {
				return 0, false
			}
			if stage == StageHitEmitter {
				HitEmitter(r.sc, &r.work, &p)
			} else {
				HitAfterChain(r.sc, &r.work, &p, &r.counters)
			}
			return p.L.X / y.Le.X, true
		default:
			return 0, false
		}
	}
}

func TestTheWeightsOfOnePathSumToOne(t *testing.T) {
	const glass = "\nmaterials.glass = {transmission = 1, solid = true}\nsensors = [{type = 'irradiance'}]\n"
	lights := map[string]string{
		"sun":    "lights = [{type = 'sun', direction = [0.2, -1, 0], irradiance = 1, angle = 40}]",
		"sphere": "lights = [{type = 'point', position = [0.4, 3, 0], intensity = 1, radius = 0.5}]",
		"two rectangles": `lights = [
			{type = 'rectangle', position = [1, 3, 0], direction = [0, -1, 0], size = [1.2, 1], radiance = 1},
			{type = 'rectangle', position = [-1, 3, 0], direction = [0, -1, 0], size = [1, 1], radiance = 2}]`,
		"triangles": "materials.lit = {emission = 1}\n" +
			"[[shapes]]\ntype = 'rectangle'\nposition = [0.5, 3, 0]\nsize = [1.4, 1.4]\nmaterial = 'lit'",
	}
	ways := []struct {
		name, box string
		vertices  uint32
		refract   bool
	}{
		{"straight", "size = [1, 1, 1]\nposition = [0, -5, 0]", 0, true},
		{"one refraction", "size = [20, 2, 20]", 1, true},
		{"one reflection", "size = [1, 20, 20]\nposition = [3, 0, 0]", 1, false},
		{"two refractions", "size = [20, 0.3, 20]\nposition = [0, 1, 0]", 2, true},
	}
	for name, lighting := range lights {
		for _, way := range ways {
			t.Run(name+"/"+way.name, func(t *testing.T) {
				r := newRig(t, glass+lighting+"\n[[shapes]]\ntype = 'box'\nmaterial = 'glass'\n"+way.box)
				paths, largest := 0, float32(0)
				for sample := range uint32(128) {
					r.connections(sample, func(root manifold.Root, nee float32) {
						hit, reached := r.replay(root, way.refract)
						if !reached || root.Vertices != way.vertices {
							return
						}
						paths, largest = paths+1, max(largest, hit)
						// Relative to the smaller weight, which a wrong pdf would change the most.
						if math.Abs(float64(nee+hit-1)) > 1e-6+0.01*float64(min(nee, hit)) {
							t.Errorf("sample %d: w_nee is %v and w_hit is %v", sample, nee, hit)
						}
					})
				}
				if paths < 8 || largest < 1e-4 {
					t.Errorf("%d paths were compared, and w_hit was at most %v: too little to tell", paths, largest)
				}
			})
		}
	}
}

const foggyRay = `
media.fog = {absorption = 0.02, lobes = [{scattering = [0.05, 0.1, 0.2]}]}
volumes = [{medium = 'fog', size = [4, 4, 6], position = [0, 0, -4]}]
lights = [{type = 'sun', direction = [0, -1, 0], irradiance = 1},
  {type = 'point', position = [0.3, 0, -3], intensity = 1}]
sensors = [{type = 'radiance', direction = [0, 0, -1]}]`

func TestEquiangularDistancesFollowTheirPDF(t *testing.T) {
	r := newRig(t, foggyRay)
	Start(r.sc, &r.work, &r.p, &r.counters)
	if stage := Intersect(r.sc, &r.p, &r.counters); stage != StageSampleEquiangular {
		t.Fatalf("the first ray goes on to stage %d", stage)
	}
	for index := range uint32(2) {
		for _, u := range []float32{0.03, 0.3, 0.5, 0.9, 0.999} {
			// The cumulative distribution at a sample is the number that drew it.
			from, to, cumulative := r.p.Equiangular.From, r.p.Equiangular.sampleExponential(u), 0.0
			if !light.IsDistant(r.sc, index) {
				to = anglesToLight(r.sc, &r.p, index).sample(u)
			}
			const steps = 2000
			for i := range steps {
				at := vec.Lerp(from, to, (float32(i)+0.5)/steps)
				cumulative += float64(equiangularPDF(r.sc, &r.p, index, at) * (to - from) / steps)
			}
			if math.Abs(cumulative-float64(u)) > 1e-4 {
				t.Errorf("light %d: the pdf integrates to %v up to the sample of %v", index, cumulative, u)
			}
		}
	}
}

func TestEquiangularAndFlightWeightsSumToOne(t *testing.T) {
	r := newRig(t, foggyRay)
	p := &r.p
	Start(r.sc, &r.work, p, &r.counters)
	Intersect(r.sc, p, &r.counters)
	for index := range uint32(2) {
		for _, distance := range []float32{1.1, 2.9, 4, 6.9} {
			pdfT := equiangularPDF(r.sc, p, index, distance)
			// Equation 10, with beta = 1 and sigma_s = 0.1 in green.
			extra := placeExtraVertex(r.sc, p, distance, pdfT, false).Y * pdfT / 0.1
			p.Flight.T = distance
			if own := flightWeight(r.sc, p, pdfT); math.Abs(float64(extra+own-1)) > 1e-5 || own <= 0 || extra <= 0 {
				t.Errorf("light %d at %v m: the weights are %v and %v", index, distance, extra, own)
			}
		}
	}
}

// A direction's weight f / q averages to the integral of f, which is one, only if q is the pdf that drew it.
func TestTheSunLobeIsSampledWithItsPDF(t *testing.T) {
	r := newRig(t, `
media.sea = {lobes = [{scattering = 1, phase = 'henyey-greenstein', g = 0.9}]}
volumes = [{medium = 'sea', size = [9, 9, 9]}]
lights = [{type = 'sun', direction = [0, -1, 0], irradiance = 1, angle = 10}]
sensors = [{type = 'radiance', direction = [0, 0, -1]}]`)
	const samples = 1 << 16
	var sum, squares float64
	for sample := range uint32(samples) {
		p := &r.p
		p.Sample = sample
		Start(r.sc, &r.work, p, &r.counters)
		p.Ray = geometry.Ray{Direction: vec.V3{X: 0.28, Y: 0.96}}
		p.Vertex = vertex{Kind: inMedium, Medium: r.sc.Media.Volumes[0].Medium}
		p.SunLobe.aim(&manifold.Root{Wi: vec.V3{Y: 1}, Jacobian: 1}, r.sc.Lights.List[0].Size)
		pSun := sunLobeProbability(r.sc, p)
		if pSun == 0 {
			t.Fatal("the lobe is not in use")
		}
		out := bsdf.Scattering{Weight: spectrum.Splat(1)}
		sampleVertex(r.sc, p, pSun, &out)
		updateThroughput(r.sc, p, out.Wi, pSun)
		sum, squares = sum+float64(p.Flight.Beta.X), squares+float64(p.Flight.Beta.X*p.Flight.Beta.X)
	}
	mean := sum / samples
	stderr := math.Sqrt((squares/samples - mean*mean) / samples)
	if math.Abs(mean-1) > 4*stderr || stderr > 0.002 {
		t.Errorf("beta averages %v ± %v", mean, stderr)
	}
}
